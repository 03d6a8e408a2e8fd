#include "decoder/replay/failure.h"

#include <inttypes.h>

bool failure_is_like(const struct failure *a, const struct failure *b)
{
    if (a->kind != b->kind || a->status != b->status || strcmp(a->signal, b->signal) != 0)
        return false;
    return a->kind == FAILURE_HANG || !a->function || !b->function || a->function == b->function;
}

bool failure_is_same(const struct failure *a, const struct failure *b)
{
    return failure_is_like(a, b) && a->function == b->function &&
           (a->is_unseen || b->is_unseen || strcmp(a->module, b->module) == 0) &&
           (a->kind != FAILURE_HANG || a->call == b->call);
}

void write_failure(struct writer *out, const struct failure *failure)
{
    if (failure->kind == FAILURE_SIGNAL)
        write_escaped_text(out, failure->signal);
    else if (failure->kind == FAILURE_EXIT)
        write_format(out, "an exit with status %d", failure->status);
    else
        write_text(out, failure->kind == FAILURE_HANG ? "no return" : "no crash");
    if (failure->module[0]) {
        write_text(out, " in ");
        write_escaped_text(out, failure->module);
    }
    if (!failure->function)
        return;
    write_text(out, failure->kind == FAILURE_HANG ? " from " : " inside ");
    if (failure->call)
        write_format(out, "call %" PRIu64 ", ", failure->call);
    write_text(out, failure->function->name);
}
