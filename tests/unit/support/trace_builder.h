/* Writes traces for tests, straight from docs/format.md and with none of the shim's code.
 * A tick is a nanosecond, and each timed record comes ten after the trace's previous one. */
#ifndef TESTS_UNIT_SUPPORT_TRACE_BUILDER_H
#define TESTS_UNIT_SUPPORT_TRACE_BUILDER_H

#include <stdio.h>

#include "cltrace/api/api.h"
#include "cltrace/change.h"
#include "cltrace/notes.h"

enum { TEST_BLOCK_SIZE = 8192, TEST_MAX_STREAMS = 4, TEST_TICK_STEP = 10, TEST_SITE = 0x401000 };

struct test_context {
    bool is_defined;
    uint64_t words[API_MAX_PARAMS], result, contents[API_MAX_PARAMS][CONTENT_DELTA_WORDS];
};

struct test_stream {
    struct test_trace *trace;
    uint32_t number, sequence, thread, depth;
    uint64_t calls, last_ticks;
    long slot_offset;
    uint8_t *records_end, *times;
    uint8_t block[TEST_BLOCK_SIZE];
    struct change_writer changes;
    struct test_context contexts[TRACE_MAX_CONTEXTS]; /* one a function */
};

struct test_trace {
    FILE *file;
    struct trace_header header;
    uint64_t ticks;
    struct test_stream *streams[TEST_MAX_STREAMS];
};

/* Contents, or with a size of 0 a note's number. Bytes are coded by their size unless `coding` is
 * set; for CODING_BLOB, put_blob must store them too. */
struct item {
    unsigned position;
    const void *bytes;
    size_t size;
    enum content_coding coding;
    uint64_t number;
};

struct items {
    const struct item *all;
    size_t count;
};

#define WORDS(...) ((const uint64_t[API_MAX_PARAMS]){__VA_ARGS__})
#define ITEMS(...) \
    ((struct items){(const struct item[]){__VA_ARGS__}, COUNT_OF(((struct item[]){__VA_ARGS__}))})
#define NO_ITEMS ((struct items){0})
#define BYTES_OF(place, value)                                        \
    {                                                                 \
        .position = (place), .bytes = &(value), .size = sizeof(value) \
    }
#define NUMBER(value)     \
    {                     \
        .number = (value) \
    }
#define TEXT(text)                            \
    {                                         \
        .bytes = (text), .size = strlen(text) \
    }

/* With a NULL schema, this release's. */
struct test_trace *begin_trace(const char *path, const char *schema);
/* Brings the file's header and slots up to date, as they always are under the shim. */
void publish_trace(struct test_trace *trace);
void end_trace(struct test_trace *trace);
uint64_t put_blob(struct test_trace *trace, const void *bytes, size_t size);

struct test_stream *begin_stream(struct test_trace *trace, uint32_t thread);
void switch_to_thread(struct test_stream *stream, uint32_t thread, uint32_t depth);
void seal_block(struct test_stream *stream);
void drop_block(struct test_stream *stream);

void put_state(struct test_stream *stream, enum state_kind kind, const void *body, size_t size);
/* `function` is a line of the schema. */
void put_deltas(struct test_stream *stream, unsigned function, unsigned param_count,
                const uint64_t *words);
void put_contents(struct test_stream *stream, unsigned function, struct items items);
void put_enter(struct test_stream *stream, enum function_id function, const uint64_t *words,
               struct items inputs);
void put_return(struct test_stream *stream, unsigned function, uint64_t result,
                struct items outputs);
/* An enter and a return, without contents. */
void put_call(struct test_stream *stream, enum function_id function, const uint64_t *words,
              uint64_t result);
void put_note(struct test_stream *stream, unsigned kind, struct items fields);

#endif
