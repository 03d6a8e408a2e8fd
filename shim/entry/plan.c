#include "shim/entry/plan.h"

#include "cltrace/api/transfers.h"
#include "shim/act/act.h"
#include "shim/annotations.h"

struct plan plans[FN_COUNT];

void plans_build(void)
{
    acts_set_up();
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *function = &api_functions[id];
        struct plan *plan = &plans[id];
        layout_fill(&plan->layout, function);
        plan->event = (uint8_t)api_event_param(function);
        plan->blocking = (uint8_t)api_blocking_param(function);
        plan->is_hidden_by_pause = pause_hides(function);
        plan->acts = acts_wanting(function);
    }
}
