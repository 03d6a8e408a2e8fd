#include "cltrace/api/define_table.h"
