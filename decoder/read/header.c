#include "decoder/read/header.h"

#include <string.h>
#include <unistd.h>

#include "cltrace/hash.h"
#include "decoder/read/file.h"
#include "decoder/read/peek.h"

static bool is_intact(const struct trace_header *header)
{
    return header->checksum == trace_checksum(header, offsetof(struct trace_header, checksum)) &&
           header->version != 0 && header->header_size >= sizeof *header &&
           header->header_size % CHUNK_ALIGNMENT == 0 &&
           (header->pointer_size == sizeof(uint32_t) || header->pointer_size == sizeof(uint64_t));
}

enum header_state header_read(int file, struct trace_header *header)
{
    size_t size = file_read_at(file, 0, header, sizeof *header);
    size_t magic_size = size < sizeof header->magic ? size : sizeof header->magic;
    if (size == 0)
        return HEADER_EMPTY;
    if (memcmp(header->magic, TRACE_MAGIC, magic_size) != 0)
        return HEADER_FOREIGN;
    if (size < sizeof *header)
        return HEADER_CUT_SHORT;
    if (header->version > TRACE_VERSION)
        return HEADER_NEWER;
    if (is_intact(header))
        return HEADER_INTACT;
    header->header_size = sizeof *header;
    if (header->pointer_size != sizeof(uint32_t) && header->pointer_size != sizeof(uint64_t))
        header->pointer_size = header->arch == ARCH_I386 ? sizeof(uint32_t) : sizeof(uint64_t);
    return HEADER_DAMAGED;
}

bool trace_peek_header(const char *path, struct trace_header *header)
{
    const char *reason;
    int file = file_open_regular(path, &reason);
    if (file < 0)
        return false;
    bool intact = header_read(file, header) == HEADER_INTACT;
    close(file);
    return intact;
}

bool trace_writer_lives(const char *path)
{
    const char *reason;
    int file = file_open_regular(path, &reason);
    if (file < 0)
        return false;
    bool lives = file_has_writer(file);
    close(file);
    return lives;
}
