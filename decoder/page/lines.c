#include "decoder/page/lines.h"

#include "decoder/output/fp.h"
#include "decoder/output/location.h"
#include "decoder/output/value_text.h"

/* As in web/run.js. */
enum line_flag {
    LINE_CALLBACK = 1 << 0,
    LINE_FAILED = 1 << 1,
    LINE_UNRETURNED = 1 << 2,
    LINE_FP_NEWS = 1 << 3,
    LINE_ENQUEUES = 1 << 4,
    LINE_WAITS = 1 << 5,
    LINE_BUILDS = 1 << 6,
};

void page_lines_open(struct page_lines *lines, enum trace_arch arch, struct symbols *symbols,
                     size_t budget)
{
    *lines = (struct page_lines){.arch = arch,
                                 .symbols = symbols,
                                 .strings = dictionary_open(),
                                 .lines = dictionary_open(),
                                 .text = writer_open_memory(),
                                 .line = writer_open_memory(),
                                 .call = writer_open_memory(),
                                 .budget = budget};
    word_map_init(&lines->fp_strings);
    word_map_init(&lines->site_strings);
}

void page_lines_close(struct page_lines *lines)
{
    dictionary_close(&lines->strings);
    dictionary_close(&lines->lines);
    word_map_free(&lines->fp_strings);
    word_map_free(&lines->site_strings);
    writer_close(lines->text);
    writer_close(lines->line);
    writer_close(lines->call);
}

uint32_t page_string(struct page_lines *lines)
{
    write_char(lines->text, '\n');
    return dictionary_add(&lines->strings, lines->text);
}

static uint64_t fp_string(struct page_lines *lines, uint64_t state)
{
    if (!word_map_get(&lines->fp_strings, state)) {
        write_fp_state(lines->text, lines->arch, state);
        word_map_set(&lines->fp_strings, state, page_string(lines) + 1U);
    }
    return word_map_get(&lines->fp_strings, state) - 1;
}

static uint64_t site_string(struct page_lines *lines, const struct call *call)
{
    const struct symbol *site = symbol_of_site(lines->symbols, call);
    if (!word_map_get(&lines->site_strings, (uintptr_t)site)) {
        write_location(lines->text, site);
        word_map_set(&lines->site_strings, (uintptr_t)site, page_string(lines) + 1U);
    }
    return word_map_get(&lines->site_strings, (uintptr_t)site) - 1;
}

static bool has_fp_news(enum trace_arch arch, uint64_t before, uint64_t after)
{
    return fp_control_bits(arch, before) != fp_control_bits(arch, after) ||
           (fp_raised(arch, after) & ~fp_raised(arch, before) & DEADLY_EXCEPTIONS);
}

static unsigned flags_of(const struct call *call, bool fp_news)
{
    unsigned traits = call->function->traits;
    return (call_is_callback(call) ? LINE_CALLBACK : 0U) | (call_failed(call) ? LINE_FAILED : 0U) |
           (call->outcome != CALL_RETURNED ? LINE_UNRETURNED : 0U) | (fp_news ? LINE_FP_NEWS : 0U) |
           (traits & ENQUEUES ? LINE_ENQUEUES : 0U) | (traits & WAITS ? LINE_WAITS : 0U) |
           (traits & BUILDS ? LINE_BUILDS : 0U);
}

static void add_piece(struct page_lines *lines, const char *start, const char *end)
{
    write_bytes(lines->text, start, (size_t)(end - start));
    write_varint(lines->line, page_string(lines) + 1U);
}

static void add_arguments(struct page_lines *lines, const struct call *call)
{
    if (written_size(lines->strings.entries) + written_size(lines->lines.entries) > lines->budget) {
        lines->stripped++;
        return;
    }
    lines->call->next = lines->call->buffer;
    write_call(lines->call, call, TEXT_DEFAULT_LIMIT);
    lines->call->next[-1] = '\0'; /* in place of the closing parenthesis */
    const char *piece = strchr(lines->call->buffer, '(') + 1;
    for (const char *comma; (comma = strstr(piece, ", ")); piece = comma + 2)
        add_piece(lines, piece, comma);
    add_piece(lines, piece, lines->call->next - 1);
}

uint32_t page_line(struct page_lines *lines, uint32_t track, const struct call *call,
                   const char *kernel)
{
    struct writer *line = lines->line;
    uint64_t fp_after = call->outcome == CALL_RETURNED ? call->fp_after : call->fp_before;
    write_varint(line, flags_of(call, has_fp_news(lines->arch, call->fp_before, fp_after)));
    write_varint(line, track);
    write_varint(line, call->depth);
    write_escaped_text(lines->text, call->function->name);
    write_varint(line, page_string(lines));
    write_escaped_text(lines->text, kernel ? kernel : "");
    write_varint(line, page_string(lines));
    write_outcome(lines->text, call);
    write_varint(line, page_string(lines));
    write_varint(line, site_string(lines, call));
    write_varint(line, fp_string(lines, call->fp_before));
    write_varint(line, fp_string(lines, fp_after));
    add_arguments(lines, call);
    write_varint(line, 0);
    return dictionary_add(&lines->lines, line);
}

void json_page_lines(struct json *json, const struct page_lines *lines)
{
    json_packed(json, "strings", lines->strings.entries);
    json_packed(json, "lines", lines->lines.entries);
    json_unsigned(json, "line_count", lines->lines.numbers.count);
    json_unsigned(json, "stripped", lines->stripped);
}
