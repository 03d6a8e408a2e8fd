/* How large an image is, from the arguments of the call that creates it. */
#ifndef DECODER_MODEL_IMAGE_SIZE_H
#define DECODER_MODEL_IMAGE_SIZE_H

#include "decoder/read/call.h"

struct image_size {
    uint64_t pixel_size, bytes; /* 0 for a format whose size is not known */
    uint64_t viewed;            /* the object whose memory it uses, or 0 */
};

/* For clCreateImage, clCreateImageWithProperties, clCreateImage2D and clCreateImage3D. */
struct image_size image_size_of(const struct call *call);

#endif
