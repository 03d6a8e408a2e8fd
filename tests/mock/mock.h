/* An OpenCL 3.1 driver that has every function of the API table and computes nothing. Each call
 * succeeds, fills its outputs with distinct values and runs its callback before it returns.
 *
 *     MOCK_LOG=FILE       appends a line for each call: see log_call
 *     MOCK_COUNTER=FILE   counts the calls of clSetKernelArg in the file's first 8 bytes, which
 *                         are right however the process dies
 *
 * It is built as several platforms, which can be loaded together: see CMakeLists.txt. */
#ifndef TESTS_MOCK_MOCK_H
#define TESTS_MOCK_MOCK_H

#include <stdatomic.h>

#include "cltrace/api/invoke.h"

#define MOCK_VERSION(major, minor, patch) ((major) << 22 | (minor) << 12 | (patch))

struct identity {
    const char *name;
    uint32_t command_buffer_version; /* also that of its mutable dispatch */
    bool reports_versions;
};

struct object {
    const api_entry *dispatch;
};

extern const struct identity identity;
extern const api_entry dispatch_table[];
extern const api_entry entries[FN_COUNT];

static inline void *pointer_in(uint64_t word)
{
    return (void *)(uintptr_t)word; // NOLINT(performance-no-int-to-ptr)
}

uint64_t handle_call(enum function_id id, const uint64_t *words);
api_entry find_entry(const char *name);
/* Stores a value that no earlier call has given, or for a handle one of the right kind. */
void make_element(enum api_type type, unsigned group, void *element);
/* Gives the call's status. */
int32_t answer_query(enum api_group group, uint32_t name, size_t room, void *answer, size_t *size);
/* Ends the process on failure. */
_Atomic uint64_t *map_counter(const char *path);

#endif
