/* cltrace/api/transfers.h, for a recorded call. */
#ifndef DECODER_READ_TRANSFER_REGION_H
#define DECODER_READ_TRANSFER_REGION_H

#include <string.h>

#include "cltrace/api/transfers.h"
#include "decoder/read/call.h"

/* A transfer_reader. */
static inline uint64_t recorded_argument(const void *state, unsigned position, size_t element)
{
    const struct call *call = state;
    const struct arg *arg = &call->args[position];
    uint64_t number = 0;
    if (call->function->params[position].form == FORM_VALUE)
        return arg->word;
    if (arg->state == CONTENT_PRESENT && (element + 1) * call->pointer_size <= arg->size)
        memcpy(&number, arg->bytes + element * call->pointer_size, call->pointer_size);
    return number;
}

static inline uint64_t recorded_pointer(const struct call *call, const struct transfer *transfer)
{
    return transfer->pointer ? call->args[transfer->pointer].word : call->result.word;
}

static inline struct region
recorded_region(const struct call *call, const struct transfer *transfer, struct image_facts image)
{
    return transfer_region(transfer, recorded_pointer(call, transfer), image, recorded_argument,
                           call);
}

#endif
