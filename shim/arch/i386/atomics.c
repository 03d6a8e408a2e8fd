/* GCC loads and stores 64-bit atomics through the x87, which would deliver the program's pending
 * exception. Barred from that, it calls these. libatomic's own use the x87 too. */
#include <stdbool.h>
#include <stdint.h>

#define TEXT_OF(token) #token
#define SYMBOL(prefix, name) __asm__(TEXT_OF(prefix) "__atomic_" #name "_8")
#define ATOMIC(type, name, ...)                                        \
    type wide_##name(__VA_ARGS__) SYMBOL(__USER_LABEL_PREFIX__, name); \
    type wide_##name(__VA_ARGS__)

/* Each also gets memory orders, which a locked instruction more than meets. */
ATOMIC(bool, compare_exchange, volatile uint64_t *place, uint64_t *expected, uint64_t wanted)
{
    bool is_exchanged;
    __asm__ volatile("lock cmpxchg8b %1"
                     : "=@ccz"(is_exchanged), "+m"(*place), "+A"(*expected)
                     : "b"((uint32_t)wanted), "c"((uint32_t)(wanted >> 32))
                     : "memory");
    return is_exchanged;
}

ATOMIC(uint64_t, fetch_add, volatile uint64_t *place, uint64_t amount)
{
    uint64_t seen = *place;
    while (!wide_compare_exchange(place, &seen, seen + amount)) {
    }
    return seen;
}

ATOMIC(uint64_t, exchange, volatile uint64_t *place, uint64_t wanted)
{
    uint64_t seen = *place;
    while (!wide_compare_exchange(place, &seen, wanted)) {
    }
    return seen;
}

ATOMIC(uint64_t, load, volatile uint64_t *place)
{
    return wide_fetch_add(place, 0);
}

ATOMIC(void, store, volatile uint64_t *place, uint64_t wanted)
{
    wide_exchange(place, wanted);
}
