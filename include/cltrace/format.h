/* The trace file's layout, shared by the shim and the decoder. docs/format.md explains it.
 * Every number here is released: add to the lists, never renumber them. */
#ifndef CLTRACE_FORMAT_H
#define CLTRACE_FORMAT_H

#include <stdint.h>

#define TRACE_MAGIC "\211CLTRACE"
#define CHUNK_MAGIC 0x4b4843c1U
/* The byte that a living writer keeps locked on Windows, where a lock also bars reading. */
#define TRACE_WINDOWS_LOCK_OFFSET (UINT64_C(1) << 62)

enum {
    TRACE_VERSION = 1,
    CHUNK_ALIGNMENT = 8,
    CHUNK_MAX_RAW_SIZE = 1 << 20, /* also the size of each piece of a blob but the last */
    CHUNK_MAX_SIZE = 2 << 20,
    TRACE_MAX_CONTEXTS = 512,
    TRACE_MAX_DEPTH = 64,
    TRACE_MAX_FRAMES = 128,
    TRACE_MAX_CONTENT_SIZE = 256 << 20, /* of one argument; captured buffers may be larger */
    CONTENT_DELTA_WORDS = 3,
};

enum trace_arch { ARCH_OTHER, ARCH_X86_64, ARCH_I386, ARCH_AARCH64 };
enum trace_os { OS_LINUX = 1, OS_WINDOWS };
enum trace_flag { TRACE_COMPACTED = 1 };
enum trace_write_error { WRITE_OK, WRITE_DISK_FULL, WRITE_FILE_LIMIT, WRITE_FAILED };

struct trace_header {
    char magic[8];
    uint16_t version;
    uint16_t header_size;
    uint8_t pointer_size;
    uint8_t arch;
    uint8_t os;
    uint8_t unused;
    uint64_t run_id;
    uint64_t schema_hash;
    uint64_t start_ticks;
    uint64_t start_monotonic_ns;
    uint64_t start_unix_ns;
    uint32_t pid;
    uint32_t checksum; /* of the bytes before it; the rest changes while the program runs */

    uint64_t ns_per_tick; /* 32.32 fixed point */
    uint64_t written_end;
    uint64_t ring_start;
    uint64_t ring_size;
    uint32_t stream_count;
    uint32_t write_error;
    uint32_t flags;
    uint8_t reserved[20];
};

enum chunk_type { CHUNK_SCHEMA = 1, CHUNK_SLOT, CHUNK_BLOCK, CHUNK_BLOB };

struct chunk_header {
    uint32_t magic;
    uint32_t type;
    uint32_t size;     /* of the payload, without padding */
    uint32_t raw_size; /* of the payload once decompressed */
    uint64_t owner;    /* the stream's number, or the blob's hash */
    uint32_t sequence; /* the block's place in its stream, or the piece's in its blob */
    uint32_t records_size;
    uint32_t payload_checksum;
    uint32_t checksum; /* of the bytes before it */
};

/* Starts a slot's payload. Records follow it, and times grow down from the payload's end. */
struct slot_state {
    uint32_t sequence;
    uint32_t records_size;
};

_Static_assert(sizeof(struct trace_header) == 128, "the same on every target");
_Static_assert(sizeof(struct chunk_header) == 40, "the same on every target");

/* The low bits of a record's first varint. The rest is a context, a state or a note kind. */
enum record_class { RECORD_ENTER, RECORD_RETURN, RECORD_STATE, RECORD_NOTE };
enum { RECORD_CLASS_BITS = 2 };

enum state_kind { STATE_BLOCK, STATE_THREAD, STATE_FP, STATE_CONTEXT, STATE_STACK };

/* The high half of a content item's first byte. The low half is the parameter's position. */
enum content_coding {
    CODING_END,
    CODING_DELTA,
    CODING_LITERAL,
    CODING_BLOB,
    CODING_UNREADABLE,
    CODING_OMITTED,
};

/* In a list of strings or binaries, these stand in place of an element's length. */
#define ELEMENT_NULL 0xffffffffU
#define ELEMENT_UNREADABLE 0xfffffffeU

enum note_field_coding {
    FIELD_CODING_NUMBER,
    FIELD_CODING_BYTES,
    FIELD_CODING_BLOB,
    FIELD_CODING_SERIES, /* a delta from the block's previous number in the same series */
};
enum { FIELD_CODING_BITS = 2, FIELD_SERIES_COUNT = 8 };

static inline uint64_t zigzag_encode(uint64_t difference)
{
    return (difference << 1) ^ (0 - (difference >> 63));
}

static inline uint64_t zigzag_decode(uint64_t coded)
{
    return (coded >> 1) ^ (0 - (coded & 1));
}

enum { VARINT_MAX_SIZE = 10 };

static inline uint8_t *varint_put(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

#endif
