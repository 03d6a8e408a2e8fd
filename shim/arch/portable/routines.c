#include "shim/arch/arch.h"
#include "shim/os/os.h"

/* No instruction is at these, so no fault is taken for the shim's own. */
const char arch_touch_load[1], arch_touch_failed[1], arch_thunks[1];

bool arch_touch(uintptr_t address)
{
    return os_is_readable(address);
}

void arch_call_on_stack(void (*work)(void *), void *argument, void *stack_top)
{
    (void)stack_top;
    work(argument);
}
