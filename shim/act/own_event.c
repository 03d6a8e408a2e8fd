#include "shim/act/own_event.h"

#include "shim/act/act.h"
#include "shim/entry/library.h"
#include "shim/entry/plan.h"
#include "shim/record/peek.h"

uint64_t own_event_share(const struct call *call, uintptr_t programs_output)
{
    uint64_t event;
    bool is_retained = peek_number(call->thread, programs_output, sizeof(void *), &event) &&
                       LIBRARY_STATUS(library_of(call), clRetainEvent, event) == 0;
    return is_retained ? event : 0;
}

uint64_t call_proceed_with_event(struct call *call)
{
    uint64_t *output = &call->words[plans[call->function->id].event];
    void *lent;
    own_event_ask(output, &lent);
    call_proceed(call);
    return own_event_take(call, output, &lent, call_status(call) == 0);
}
