/* Allocation that ends the tool with a message and status 2 when memory runs out. */
#ifndef DECODER_SUPPORT_MEMORY_H
#define DECODER_SUPPORT_MEMORY_H

#include <stddef.h>

_Noreturn void out_of_memory(void);
/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
/* The copy is followed by a NUL. */
void *duplicate(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* A growing array: `VECTOR(int) numbers = {0}; *VECTOR_PUSH(numbers) = 1; free(numbers.items);` */
#define VECTOR(type)             \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }
#define VECTOR_PUSH(vector)                                                                \
    ((vector).items = vector_make_room((vector).items, (vector).count, &(vector).capacity, \
                                       sizeof(__typeof__(*(vector).items))),               \
     &(vector).items[(vector).count++])
void *vector_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#endif
