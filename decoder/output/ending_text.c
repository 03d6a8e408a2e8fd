#include "decoder/output/ending_text.h"

#include <inttypes.h>

#include "decoder/output/event_text.h"

static void write_way(struct writer *out, const struct ending *ending)
{
    switch (ending->how) {
    case ENDED_BY_EXIT:
        if (ending->status_unknown)
            write_text(out, "exited");
        else
            write_format(out, "exited with status %" PRId64, ending->status);
        break;
    case ENDED_BY_SIGNAL:
        write_text(out, "killed by ");
        write_escaped_text(out, ending->signal);
        break;
    case ENDED_BY_TIMEOUT:
        write_text(out, "killed when --timeout ran out");
        break;
    case ENDED_NOT_YET:
        write_text(out, "still running");
        break;
    case ENDED_UNKNOWN:
        write_text(out, "not recorded, as after a kill or an exec ('cltrace run' would know)");
        break;
    }
}

void write_ending(struct writer *out, const struct ending *ending)
{
    const struct note *fault = ending->fault.note;
    if (!fault) {
        write_way(out, ending);
        write_inside(out, ending->exit.call);
        return;
    }
    if (ending->how == ENDED_BY_SIGNAL &&
        strcmp(ending->signal, fault->fields[FIELD_fault_signal].text) == 0) {
        write_text(out, "killed by ");
    } else {
        write_way(out, ending);
        write_text(out, ", after ");
    }
    write_fault_signal(out, fault);
    if (ending->fault.call)
        write_inside(out, ending->fault.call);
    else
        write_format(out, " on thread %" PRIu32 ", outside any call", ending->fault.thread);
}
