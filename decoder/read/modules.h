/* What lies where in the traced process, from its `module` notes. */
#ifndef DECODER_READ_MODULES_H
#define DECODER_READ_MODULES_H

#include "decoder/read/trace.h"
#include "decoder/support/memory.h"

struct module_list {
    VECTOR(struct module *) all;
};

void modules_add(struct module_list *modules, const struct note *note);
const struct module *modules_find(const struct module_list *modules, uint64_t address);
void modules_free(struct module_list *modules);

#endif
