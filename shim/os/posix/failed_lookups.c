#include "shim/os/posix/failed_lookups.h"

#include <stdatomic.h>

#include "shim/record/note.h"

static atomic_bool failed[FN_COUNT];

void lookup_ended(const struct api_function *function, bool has_failed)
{
    failed[function->id] = has_failed;
}

void failed_lookups_write(void)
{
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (atomic_exchange(&failed[id], false))
            NOTE_WRITE(failed_lookup, [FIELD_failed_lookup_function] =
                                          field_text(api_functions[id].name));
    }
}
