/* What the reader refuses, beyond the format's own limits. docs/format.md lists these too. */
#ifndef DECODER_READ_READ_LIMITS_H
#define DECODER_READ_READ_LIMITS_H

enum {
    READ_MAX_STREAMS = 1 << 16,
    READ_MAX_OPEN_CALLS = 1 << 17,
    READ_MAX_MODULES = 1 << 14,
    READ_MAX_FUNCTIONS = 1 << 13,
    READ_MAX_NAME_LENGTH = 128,
    READ_MAX_HANDLES_IN_ARG = 1 << 20,
    READ_MAX_STREAM_MEMORY = 1 << 30, /* all streams' current blocks and contexts */
    READ_MAX_BLOB_MEMORY = 1 << 30,   /* the blobs of all calls in use */
};

#endif
