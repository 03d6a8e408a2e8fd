/* Reads the program's memory through pointers that may be wild.
 *
 * The kernel is asked about a page the first time. After that a guarded load is enough, which
 * costs almost nothing and still catches a page that has since been unmapped. The C library is
 * kept out of it, since a sanitizer would blame the program for what the shim reads. */
#ifndef SHIM_RECORD_PEEK_H
#define SHIM_RECORD_PEEK_H

#include "shim/arch/arch.h"
#include "shim/compiler.h"
#include "shim/thread.h"

bool peek_range_slowly(struct thread *thread, uintptr_t address, size_t size);

HOT_INLINE bool peek_page_is_known(const struct thread *thread, uintptr_t page)
{
    return thread->readable_pages[page % THREAD_KNOWN_PAGES] == ~page &&
           atomic_load_explicit(&os_touch_is_guarded, memory_order_relaxed);
}

HOT_INLINE bool peek_is_readable(struct thread *thread, uintptr_t address, size_t size)
{
    uintptr_t page = address / OS_PAGE_SIZE;
    if (LIKELY(size <= OS_PAGE_SIZE - address % OS_PAGE_SIZE)) {
        /* Most arguments are the caller's locals, often in the page that this frame is in. */
        if (LIKELY(page == (uintptr_t)__builtin_frame_address(0) / OS_PAGE_SIZE))
            return true;
        if (LIKELY(peek_page_is_known(thread, page)))
            return arch_touch(address);
    }
    return peek_range_slowly(thread, address, size);
}

/* Up to 8 readable bytes, zero-extended. */
HOT_INLINE uint64_t peek_word(uintptr_t address, size_t size)
{
    uint64_t word = 0;
    if (size >= sizeof(uint64_t)) {
        __builtin_memcpy(&word, (const void *)address, sizeof(uint64_t));
    } else if (LIKELY(size == sizeof(uint32_t))) {
        __builtin_memcpy(&word, (const void *)address, sizeof(uint32_t));
    } else {
        while (size--)
            word = word << 8 | ((const uint8_t *)address)[size];
    }
    return word;
}

/* False if the number cannot be read. */
HOT_INLINE bool peek_number(struct thread *thread, uintptr_t address, size_t size, uint64_t *number)
{
    if (!peek_is_readable(thread, address, size))
        return false;
    *number = peek_word(address, size);
    return true;
}

/* Copies readable bytes, and returns the end of the copy. */
uint8_t *peek_copy(uint8_t *out, uintptr_t address, size_t size);
/* False if the string runs into unreadable memory. Counting stops past TRACE_MAX_CONTENT_SIZE. */
bool peek_string_length(struct thread *thread, uintptr_t address, size_t *length);

#endif
