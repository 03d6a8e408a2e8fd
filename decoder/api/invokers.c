#define API_DEFINE_INVOKERS
#include "cltrace/api/invoke.h"
