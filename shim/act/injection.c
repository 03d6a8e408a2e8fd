/* CLTRACE_INJECT: fails chosen calls without reaching the driver. */
#include "cltrace/injection.h"

#include "shim/act/act.h"
#include "shim/record/note.h"
#include "shim/settings.h"

static struct injection injections[MAX_INJECTIONS];
static size_t injection_count;
static _Atomic uint64_t calls_seen[FN_COUNT];

static bool read_injections(void)
{
    const char *text = setting_text(SETTING_inject);
    const char *expected = text ? injections_parse(text, injections, &injection_count) : NULL;
    if (expected)
        setting_refuse(SETTING_inject, expected);
    return text && !expected;
}

static bool is_named(const struct api_function *function)
{
    for (size_t i = 0; i < injection_count; i++) {
        if (strcmp(injections[i].function, function->name) == 0)
            return true;
    }
    return false;
}

static void fail_or_proceed(struct call *call)
{
    uint64_t number = ++calls_seen[call->function->id];
    for (size_t i = 0; i < injection_count; i++) {
        const struct injection *injection = &injections[i];
        if (number >= injection->first && number <= injection->last &&
            strcmp(injection->function, call->function->name) == 0) {
            note_write(NOTE_injected, NULL, 0);
            call_fail(call, injection->status);
            return;
        }
    }
    call_proceed(call);
}

const struct act act_injection = {read_injections, is_named, fail_or_proceed};
