#include "shim/record/peek.h"

static bool page_is_readable(struct thread *thread, uintptr_t page)
{
    if (peek_page_is_known(thread, page))
        return arch_touch(page * OS_PAGE_SIZE);
    if (!os_is_readable(page * OS_PAGE_SIZE))
        return false;
    /* Inverted, so that an empty entry matches no page. */
    thread->readable_pages[page % THREAD_KNOWN_PAGES] = ~page;
    return true;
}

bool peek_range_slowly(struct thread *thread, uintptr_t address, size_t size)
{
    if (size > UINTPTR_MAX - address)
        return false;
    uintptr_t last = (address + (size ? size - 1 : 0)) / OS_PAGE_SIZE;
    for (uintptr_t page = address / OS_PAGE_SIZE; page <= last; page++) {
        if (!page_is_readable(thread, page))
            return false;
    }
    return true;
}

uint8_t *peek_copy(uint8_t *out, uintptr_t address, size_t size)
{
    /* Volatile, or the compiler turns the loop back into memcpy. */
    typedef volatile uint64_t __attribute__((aligned(1), may_alias)) loose_word;
    size_t done = 0;
    for (; size - done >= sizeof(uint64_t); done += sizeof(uint64_t))
        *(loose_word *)(out + done) = *(const loose_word *)(address + done);
    for (; done < size; done++)
        out[done] = *(const volatile uint8_t *)(address + done);
    return out + size;
}

bool peek_string_length(struct thread *thread, uintptr_t address, size_t *length)
{
    for (*length = 0; *length <= TRACE_MAX_CONTENT_SIZE; ++*length) {
        uintptr_t next = address + *length;
        bool is_new_page = *length == 0 || next % OS_PAGE_SIZE == 0;
        if (is_new_page && !page_is_readable(thread, next / OS_PAGE_SIZE))
            return false;
        if (!*(const volatile char *)next)
            break;
    }
    return true;
}
