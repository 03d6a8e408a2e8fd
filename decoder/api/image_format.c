#include "decoder/api/image_format.h"

#include "cltrace/macros.h"

enum { FIRST_ORDER = 0x10B0, FIRST_TYPE = 0x10D0 };

size_t image_element_size(uint32_t order, uint32_t type)
{
    /* From CL_R to CL_ABGR. Depth with stencil, and three sRGB channels, vary by driver. */
    static const uint8_t channels[] = {1, 1, 2, 2, 3, 4, 4, 4, 1, 1, 2, 3, 4, 1, 0, 0, 4, 4, 4, 4};
    /* From CL_SNORM_INT8 to CL_UNORM_INT_101010_2. A packed type has the whole pixel's size. */
    static const struct {
        uint8_t channel, packed;
    } types[] = {{1, 0}, {2, 0}, {1, 0}, {2, 0}, {0, 2}, {0, 2}, {0, 4}, {1, 0}, {2, 0},
                 {4, 0}, {1, 0}, {2, 0}, {4, 0}, {2, 0}, {4, 0}, {0, 4}, {0, 4}};
    order -= FIRST_ORDER;
    type -= FIRST_TYPE;
    if (order >= COUNT_OF(channels) || type >= COUNT_OF(types))
        return 0;
    return types[type].packed + (size_t)types[type].channel * channels[order];
}
