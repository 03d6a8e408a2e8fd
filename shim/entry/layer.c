/* The same library as an OPENCL_LAYERS layer, for programs that a preload cannot reach. */
#include <string.h>

#include "shim/entry/binding.h"
#include "shim/entry/library.h"
#include "shim/opencl.h"

enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241, LAYER_API_VERSION_100 = 100 };

static const uint16_t slot_functions[] = {
#define SLOT(name) FN_##name,
#include "cltrace/api/dispatch.def"
#undef SLOT
};

OS_EXPORT int32_t API_CALL clGetLayerInfo(uint32_t name, size_t room, void *value, size_t *size_out)
{
    static const uint32_t version = LAYER_API_VERSION_100;
    static const char title[] = "cltrace";
    size_t size = name == LAYER_NAME ? sizeof title : sizeof version;
    if ((name != LAYER_API_VERSION && name != LAYER_NAME) || (value && room < size))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, name == LAYER_NAME ? (const void *)title : &version, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

OS_EXPORT int32_t API_CALL clInitLayer(uint32_t count, const api_entry *below, uint32_t *count_out,
                                       const api_entry **table_out)
{
    if (!below || !count_out || !table_out)
        return CL_INVALID_VALUE;
    /* One table each time, since two loaders in a process can both load the layer. */
    api_entry *table = os_allocate(count * sizeof *table);
    if (!table)
        return CL_INVALID_VALUE;
    for (uint32_t slot = 0; slot < count; slot++) {
        table[slot] = below[slot];
        if (below[slot] && slot < COUNT_OF(slot_functions)) {
            enum function_id id = slot_functions[slot];
            library_set_layer_function(id, below[slot]);
            table[slot] = binding_wrap(&api_functions[id], below[slot], BINDING_LAYER);
        }
    }
    *count_out = count;
    *table_out = table;
    return CL_SUCCESS;
}
