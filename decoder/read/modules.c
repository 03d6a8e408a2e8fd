#include "decoder/read/modules.h"

#include <stdlib.h>
#include <string.h>

#include "decoder/read/read_limits.h"

enum { MAX_PATH_SIZE = 1 << 15, MAX_BUILD_ID_SIZE = 64 };

static bool is_same(const struct module *a, const struct module *b)
{
    return a->start == b->start && a->end == b->end && a->bias == b->bias &&
           strcmp(a->path, b->path) == 0 && a->build_id_size == b->build_id_size &&
           memcmp(a->build_id, b->build_id, a->build_id_size) == 0;
}

void modules_add(struct module_list *modules, const struct note *note)
{
    const struct field *path = &note->fields[FIELD_module_path];
    const struct field *build_id = &note->fields[FIELD_module_build_id];
    if (modules->all.count == READ_MAX_MODULES || path->size > MAX_PATH_SIZE ||
        build_id->size > MAX_BUILD_ID_SIZE)
        return;
    struct module module = {
        .path = path->text,
        .start = note->fields[FIELD_module_start].number,
        .end = note->fields[FIELD_module_end].number,
        .bias = note->fields[FIELD_module_bias].number,
        .build_id = (const uint8_t *)build_id->text,
        .build_id_size = build_id->size,
        .is_tracer = note->fields[FIELD_module_is_tracer].number != 0,
    };
    const struct module *previous = modules_find(modules, module.start);
    if (previous && is_same(previous, &module))
        return;
    module.path = duplicate(path->text, path->size);
    module.build_id = duplicate(build_id->text, build_id->size);
    *VECTOR_PUSH(modules->all) = duplicate(&module, sizeof module);
}

const struct module *modules_find(const struct module_list *modules, uint64_t address)
{
    for (size_t i = modules->all.count; i-- > 0;) {
        const struct module *module = modules->all.items[i];
        if (address >= module->start && address < module->end)
            return module;
    }
    return NULL;
}

void modules_free(struct module_list *modules)
{
    for (size_t i = 0; i < modules->all.count; i++) {
        free((void *)modules->all.items[i]->path);
        free((void *)modules->all.items[i]->build_id);
        free(modules->all.items[i]);
    }
    free(modules->all.items);
}
