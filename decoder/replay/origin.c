#include "decoder/replay/origin.h"

#include <stdlib.h>
#include <string.h>

#include "decoder/output/event_text.h"

static char *name_of(const char *setting)
{
    return duplicate(setting, strcspn(setting, "="));
}

/* A cache or a search path is different on every machine. */
static bool steers_drivers(const char *setting)
{
    static const char *const others[] = {"CLTRACE_", "PYOPENCL_", "CACHE_DIR", "PATH"};
    char *name = name_of(setting);
    bool steers = setting[strlen(name)] == '=';
    for (size_t i = 0; i < COUNT_OF(others); i++)
        steers &= !strstr(name, others[i]);
    free(name);
    return steers;
}

static void take_settings(struct origin *origin, const struct field *environment)
{
    size_t cursor = 0;
    for (const char *setting; (setting = field_next_text(environment, &cursor));) {
        if (strcmp(setting, "CLTRACE_FP=mask") == 0)
            origin->fp_forcing = FP_FORCED_MASKED;
        else if (strcmp(setting, "CLTRACE_FP=unmask") == 0)
            origin->fp_forcing = FP_FORCED_UNMASKED;
        else if (steers_drivers(setting))
            *VECTOR_PUSH(origin->settings) = duplicate(setting, strlen(setting));
    }
}

static bool made_a_queue(const struct call *call)
{
    return call->function->result.type == TYPE_CREATED &&
           call->function->result.group == KIND_queue && call->result.handle.number;
}

void origin_observe(struct origin *origin, const struct trace *trace, const struct event *event)
{
    installation_observe(&origin->installation, trace, event);
    if (event->kind == EVENT_NOTE && event->note->kind == NOTE_process)
        take_settings(origin, &event->note->fields[FIELD_process_environment]);
    else if (event->kind == EVENT_END && !origin->first_device.number && made_a_queue(event->call))
        origin->first_device = event->call->args[ARG_clCreateCommandQueue_device].handle;
}

void origin_free(struct origin *origin)
{
    installation_free(&origin->installation);
    for (size_t i = 0; i < origin->settings.count; i++)
        free(origin->settings.items[i]);
    free(origin->settings.items);
}

const char *origin_answer(const struct origin *origin, struct handle handle, enum answer answer)
{
    const described_list *list = handle.kind == KIND_platform ? &origin->installation.platforms
                                                              : &origin->installation.devices;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].handle.kind == handle.kind &&
            list->items[i].handle.number == handle.number)
            return list->items[i].answers[answer];
    }
    return NULL;
}

bool origin_setting_holds(const char *setting)
{
    char *name = name_of(setting);
    const char *value = getenv(name);
    bool holds = value && strcmp(value, setting + strlen(name) + 1) == 0;
    free(name);
    return holds;
}
