/* One line for a call, which the driver and its caller can both write and a test can compare. */
#ifndef TESTS_MOCK_LOG_H
#define TESTS_MOCK_LOG_H

#include <inttypes.h>
#include <stdio.h>

#include "cltrace/api/api.h"

/* `PLATFORM FUNCTION PARAMETER=WORD... -> WORD`. A callback and its data are left out, as a tracer
 * stands in for them. */
static inline void log_call(FILE *file, const char *platform, const struct api_function *function,
                            const uint64_t *words, uint64_t result)
{
    fprintf(file, "%s %s", platform, function->name);
    for (unsigned i = 0; i < function->param_count; i++) {
        if (function->params[i].form == FORM_CALLBACK)
            i++;
        else
            fprintf(file, " %s=%" PRIx64, function->params[i].name, words[i]);
    }
    fprintf(file, " -> %" PRIx64 "\n", function->result.type == TYPE_NOTHING ? 0 : result);
    fflush(file);
}

#endif
