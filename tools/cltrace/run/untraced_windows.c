#include "decoder/support/memory.h"
#include "tools/cltrace/run/untraced.h"

char *why_untraced(const char *program)
{
    return format_text("%s made no OpenCL call, or loaded OpenCL.dll by a full path; if another "
                       "program does its work, copy cltrace's OpenCL.dll beside that one",
                       program);
}
