#include "cltrace/api/define_table.h"

#define API_DEFINE_INVOKERS
#include "cltrace/api/invoke.h"
