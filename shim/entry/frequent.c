/* The API table is defined here, so that the compiler can fold a frequent function's row into its
 * copy of the quick path. Doing so for every function would cost too much code and build time. */
#define API_DEFINE_INVOKERS
#define LAYOUT_LOOP _Pragma("GCC unroll 16")

#include "shim/entry/frequent.h"

#include "cltrace/api/define_table.h"
#include "cltrace/api/invoke.h"
#include "shim/entry/quick_path.h"

#define FREQUENT(row)                                                              \
    __attribute__((flatten)) uint64_t trace_##row(uint64_t *words, uintptr_t site) \
    {                                                                              \
        struct layout layout;                                                      \
        layout_fill(&layout, &api_functions[FN_##row]);                            \
        return trace_call(FN_##row, &layout, words, site);                         \
    }
#include "shim/entry/frequent.def"
#undef FREQUENT
