/* The API's numbers under their own names, for code that reasons about them without the Khronos
 * headers: STATUS_CL_INVALID_VALUE is -30. */
#ifndef DECODER_MODEL_CONSTANTS_H
#define DECODER_MODEL_CONSTANTS_H

enum {
#define STATUS(name, value) STATUS_##name = (value),
#include "cltrace/api/statuses.def"
#undef STATUS
};

enum {
    QUEUE_OUT_OF_ORDER = 1 << 0,
    QUEUE_PROPERTIES = 0x1093,
    PROGRAM_BUILD_LOG = 0x1183,
    KERNEL_FUNCTION_NAME = 0x1190,
    EVENT_COMMAND_EXECUTION_STATUS = 0x11d3,
};

#endif
