/* One module's file with its symbols and lines. Each system has its own back end. */
#ifndef DECODER_SYMBOLS_DEBUG_INFO_H
#define DECODER_SYMBOLS_DEBUG_INFO_H

#include "decoder/symbols/symbols.h"

struct debug_info;

/* NULL unless the file is the build that was traced, by a trace which began at that time. */
struct debug_info *debug_info_open(const struct module *module, uint64_t traced_unix_ns);
void debug_info_close(struct debug_info *info);

/* Fills in what is known about an address in the file. `function` is allocated, for free(). */
void debug_info_describe(struct debug_info *info, uint64_t offset, struct symbol *symbol);

#endif
