#ifndef DECODER_API_IMAGE_FORMAT_H
#define DECODER_API_IMAGE_FORMAT_H

#include <stddef.h>
#include <stdint.h>

/* The bytes of one pixel, for a cl_channel_order and a cl_channel_type. 0 where unknown. */
size_t image_element_size(uint32_t order, uint32_t type);

#endif
