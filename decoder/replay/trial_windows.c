#include "decoder/replay/trial.h"

struct outcome trial_run(const struct plan *plan, const step_list *steps,
                         const struct trial_options *options)
{
    (void)plan;
    (void)steps;
    (void)options;
    return (struct outcome){.trouble = "replay and --minimize run only on Linux; take the trace "
                                       "there, or write a C program with plain 'cltrace repro'"};
}
