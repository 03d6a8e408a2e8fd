/* The functions that a name, a glob or a %group stands for. Letter case does not matter. */
#ifndef DECODER_REPORT_FUNCTION_SET_H
#define DECODER_REPORT_FUNCTION_SET_H

#include "cltrace/api/api.h"

/* Marks them by id. Returns NULL or, for free(), why there are none. */
char *function_set_add(bool set[FN_COUNT], const char *pattern);

#endif
