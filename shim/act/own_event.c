#include "shim/act/own_event.h"

#include "shim/act/act.h"
#include "shim/entry/library.h"
#include "shim/entry/plan.h"
#include "shim/record/peek.h"

uint64_t call_proceed_with_event(struct call *call)
{
    uint64_t *output = &call->words[plans[call->function->id].event], event = 0;
    if (*output) {
        call_proceed(call);
        if (call_status(call) == 0 &&
            peek_number(call->thread, (uintptr_t)*output, sizeof(void *), &event) &&
            LIBRARY_STATUS(library_of(call), clRetainEvent, event) == 0)
            return event;
        return 0;
    }
    void *lent = NULL;
    *output = WORD_OF(&lent);
    call_proceed(call);
    *output = 0;
    return call_status(call) == 0 ? WORD_OF(lent) : 0;
}
