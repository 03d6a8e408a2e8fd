#include "shim/os/posix/backtrace.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <stdatomic.h>
#include <string.h>

#include "shim/os/posix/dl_error.h"
#include "shim/os/posix/linker.h"
#include "signal_context.h"

#define SYMBOL_NAME(symbol) #symbol
#define LOAD(library, member, symbol) \
    (unwinder.member = (__typeof__(unwinder.member))NEXT(dlsym)(library, SYMBOL_NAME(symbol)))

static struct {
    atomic_bool is_loaded;
    __typeof__(unw_init_local2) *init;
    __typeof__(unw_step) *step;
    __typeof__(unw_get_reg) *get_register;
    __typeof__(unw_backtrace) *backtrace;
    unw_accessors_t *(*accessors)(unw_addr_space_t space);
    unw_addr_space_t *address_space;
} unwinder;

void unwind_load(void)
{
    if (unwinder.is_loaded)
        return;
    dl_error_hold();
    void *library = NEXT(dlopen)("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    unwinder.is_loaded =
        library && LOAD(library, init, unw_init_local2) && LOAD(library, step, unw_step) &&
        LOAD(library, get_register, unw_get_reg) && LOAD(library, backtrace, unw_backtrace) &&
        LOAD(library, accessors, unw_get_accessors) &&
        LOAD(library, address_space, unw_local_addr_space);
    dl_error_discard_own();
}

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int write,
                         void *unused)
{
    (void)space, (void)unused;
    if (write || !os_is_readable(address) || !os_is_readable(address + sizeof *value - 1))
        return -UNW_EINVAL;
    __builtin_memcpy(value, (const void *)address, sizeof *value);
    return 0;
}

/* libunwind's own check writes to a pipe that the program may have closed and reused. This also
 * starts libunwind, so it is left until the first backtrace. */
static bool is_usable(void)
{
    if (unwinder.is_loaded)
        unwinder.accessors(*unwinder.address_space)->access_mem = access_memory;
    return unwinder.is_loaded;
}

size_t unwind_from(const ucontext_t *context, uint64_t *frames, size_t capacity)
{
    union {
        ucontext_t libc;
        unw_context_t unwinder;
    } start = {0};
    /* The kernel's context is shorter than the C library's type. */
    memcpy(&start, context, offsetof(ucontext_t, uc_mcontext) + sizeof context->uc_mcontext);
    size_t depth = 0;
    frames[depth++] = interrupted_pc(context);
    /* A call through a NULL or wild pointer has no frame of its own. */
    bool is_wild_call = !os_is_readable(interrupted_pc(context));
    if (is_wild_call) {
        undo_call(&start.libc, os_is_readable);
        frames[depth++] = interrupted_pc(&start.libc);
    }
    unw_cursor_t cursor;
    if (!is_usable() ||
        unwinder.init(&cursor, &start.unwinder, is_wild_call ? 0 : UNW_INIT_SIGNAL_FRAME))
        return depth;
    unw_word_t pc;
    while (depth < capacity && unwinder.step(&cursor) > 0 &&
           unwinder.get_register(&cursor, UNW_REG_IP, &pc) == 0 && pc)
        frames[depth++] = pc;
    return depth;
}

size_t os_backtrace(uint64_t *frames, size_t capacity)
{
    void *addresses[TRACE_MAX_FRAMES];
    int saved_errno = errno;
    int depth = is_usable() ? unwinder.backtrace(addresses, TRACE_MAX_FRAMES) : 0;
    errno = saved_errno;
    size_t kept = 0;
    for (; kept < capacity && (int)kept < depth; kept++)
        frames[kept] = (uintptr_t)addresses[kept];
    return kept;
}
