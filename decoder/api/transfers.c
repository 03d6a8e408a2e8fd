#define API_DEFINE_TRANSFERS
#include "cltrace/api/transfers.h"
