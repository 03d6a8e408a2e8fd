#include "decoder/diagnose/words.h"

#include "decoder/output/value_text.h"

enum { LONGEST_VALUE = 48, STDERR_LINES = 5 };

const char *words_keep(struct diagnosis *diagnosis, char *text)
{
    return *VECTOR_PUSH(diagnosis->words) = text;
}

const char *words_mark(struct diagnosis *diagnosis, struct call_mark mark)
{
    if (!mark.function)
        return "an earlier call";
    return WORDS_FORMAT(diagnosis, "%s (%s %" PRIu64 ")", mark.function->name,
                        mark.function->origin == ORIGIN_CALLBACK ? "callback" : "call", mark.index);
}

const char *words_call(struct diagnosis *diagnosis, const struct call *call)
{
    return words_mark(diagnosis, mark_of(call));
}

const char *words_site(struct diagnosis *diagnosis, uint64_t site)
{
    return WORDS(diagnosis, write_location, symbols_find(diagnosis->symbols, site, ADDRESS_RETURN));
}

const char *words_mark_and_site(struct diagnosis *diagnosis, struct call_mark mark)
{
    return WORDS_FORMAT(diagnosis, "%s at %s", words_mark(diagnosis, mark),
                        words_site(diagnosis, mark.site));
}

const char *words_handle(struct diagnosis *diagnosis, struct handle handle)
{
    return WORDS(diagnosis, write_handle, handle);
}

const char *words_kernel(struct diagnosis *diagnosis, struct object_link kernel)
{
    const struct object *object = object_at(kernel);
    if (object && object->kernel->name)
        return WORDS_FORMAT(diagnosis, "kernel \"%s\"", object->kernel->name);
    return words_handle(diagnosis, kernel.handle);
}

const char *words_status(struct diagnosis *diagnosis, int32_t status)
{
    return WORDS(diagnosis, write_status, status);
}

const char *words_argument(struct diagnosis *diagnosis, const struct call *call, unsigned position)
{
    return WORDS(diagnosis, write_argument, call, position, LONGEST_VALUE);
}

const char *words_pending(struct diagnosis *diagnosis, const struct pending *command)
{
    const char *call = words_mark_and_site(diagnosis, command->call);
    if (!command->is_launch)
        return call;
    return WORDS_FORMAT(diagnosis, "%s, from %s", words_kernel(diagnosis, command->kernel), call);
}

void show_call_evidence(struct diagnosis *diagnosis, struct finding *finding,
                        const struct call *call)
{
    finding_evidence(finding, "%s", WORDS(diagnosis, write_call, call, LONGEST_VALUE));
    finding_evidence(finding, "  called from %s", words_site(diagnosis, call->site));
}

void show_pending(struct diagnosis *diagnosis, struct finding *finding, uint64_t before)
{
    enum { COMMANDS_SHOWN = 3 };
    const struct pending *command;
    size_t count = 0;
    for (struct pending_cursor cursor = {0};
         (command = queues_next_pending(&diagnosis->state.queues, &cursor));)
        if (command->call.index < before && count++ < COMMANDS_SHOWN)
            finding_evidence(finding, "Pending: %s", words_pending(diagnosis, command));
    if (count > COMMANDS_SHOWN)
        finding_evidence(finding, "Later commands were pending too.");
}

void show_stderr(const struct diagnosis *diagnosis, struct finding *finding)
{
    const struct note *run_end = diagnosis->state.ending.run_end;
    const struct field *tail = run_end ? &run_end->fields[FIELD_run_end_stderr_tail] : NULL;
    if (!tail || !tail->size)
        return;
    const char *start = tail->text + tail->size - 1;
    for (size_t lines = 0; start > tail->text; start--)
        if (start[-1] == '\n' && ++lines == STDERR_LINES)
            break;
    finding_evidence(finding, "The end of stderr:");
    finding_quote(finding, start, STDERR_LINES);
}
