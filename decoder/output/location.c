#include "decoder/output/location.h"

enum { SHOWN_FRAMES = 12, END_FRAMES = 3, LONGEST_FUNCTION = 120 };

const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

const struct symbol *symbol_of_site(struct symbols *symbols, const struct call *call)
{
    return symbols_find(symbols, call->site,
                        call_is_callback(call) ? ADDRESS_EXACT : ADDRESS_RETURN);
}

void write_location(struct writer *out, const struct symbol *symbol)
{
    if (symbol->function) {
        size_t length = strnlen(symbol->function, LONGEST_FUNCTION);
        write_escaped(out, symbol->function, length);
        if (symbol->function[length])
            write_text(out, "...");
        if (symbol->file) {
            write_text(out, " (");
            write_escaped_text(out, base_name(symbol->file));
            write_char(out, ':');
            write_unsigned(out, symbol->line);
            write_char(out, ')');
        }
        write_text(out, " in ");
    }
    if (symbol->module) {
        write_style(out, STYLE_NAME);
        write_escaped_text(out, base_name(symbol->module->path));
        write_style(out, STYLE_PLAIN);
        write_char(out, '+');
    }
    write_hex(out, symbol->offset, 0);
}

void json_location_members(struct json *json, const struct symbol *symbol)
{
    json_text(json, "module", symbol->module ? symbol->module->path : NULL);
    json_hex(json, "offset", symbol->offset, 0);
    if (symbol->function)
        json_text(json, "function", symbol->function);
    if (symbol->file) {
        json_text(json, "file", symbol->file);
        json_unsigned(json, "line", symbol->line);
    }
}

void json_location(struct json *json, const char *key, const struct symbol *symbol)
{
    json_begin_object(json, key);
    json_location_members(json, symbol);
    json_end_object(json);
}

static void add_frame(struct backtrace *backtrace, struct symbols *symbols, uint64_t address,
                      enum address_kind kind)
{
    if (backtrace->depth == TRACE_MAX_FRAMES)
        return;
    const struct symbol *frame = symbols_find(symbols, address, kind);
    /* A fault in the tracer itself must not be passed off as its caller's. */
    if (kind == ADDRESS_EXACT || !frame->module || !frame->module->is_tracer)
        backtrace->frames[backtrace->depth++] = frame;
}

void backtrace_of_call(struct backtrace *backtrace, struct symbols *symbols,
                       const struct call *call)
{
    backtrace->depth = 0;
    for (size_t i = 0; i < call->stack_depth; i++)
        add_frame(backtrace, symbols, call->stack[i], ADDRESS_RETURN);
}

void backtrace_of_note(struct backtrace *backtrace, struct symbols *symbols,
                       const struct note *note, unsigned field)
{
    const struct field *stack = &note->fields[field];
    backtrace->depth = 0;
    for (size_t i = 0; i < field_stack_depth(stack); i++)
        add_frame(backtrace, symbols, field_stack_frame(stack, i),
                  i == 0 && note->kind == NOTE_fault ? ADDRESS_EXACT : ADDRESS_RETURN);
}

enum frame_rank { AT_AN_END, AT_A_MODULE_BORDER, NAMED, NAMELESS };

static enum frame_rank rank_of(const struct backtrace *backtrace, size_t position)
{
    const struct symbol *const *frame = &backtrace->frames[position];
    if (position < END_FRAMES || position + END_FRAMES >= backtrace->depth)
        return AT_AN_END;
    if (frame[-1]->module != frame[0]->module || frame[1]->module != frame[0]->module)
        return AT_A_MODULE_BORDER;
    return frame[0]->function ? NAMED : NAMELESS;
}

void write_backtrace(struct writer *out, const struct backtrace *backtrace, size_t indent,
                     bool whole)
{
    bool shown[TRACE_MAX_FRAMES] = {false};
    size_t count = 0;
    for (enum frame_rank rank = AT_AN_END; rank <= NAMELESS; rank++) {
        for (size_t i = 0; i < backtrace->depth && (whole || count < SHOWN_FRAMES); i++) {
            if (rank_of(backtrace, i) == rank) {
                shown[i] = true;
                count++;
            }
        }
    }
    for (size_t i = 0; i < backtrace->depth; i++) {
        if (!shown[i])
            continue;
        write_spaces(out, indent);
        write_format(out, "#%-2zu ", i);
        write_location(out, backtrace->frames[i]);
        write_char(out, '\n');
    }
    if (count < backtrace->depth) {
        write_spaces(out, indent);
        write_format(out, "(%zu of %zu frames; 'cltrace print --whole' shows all)\n", count,
                     backtrace->depth);
    }
}

void json_backtrace(struct json *json, const char *key, const struct backtrace *backtrace)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < backtrace->depth; i++)
        json_location(json, NULL, backtrace->frames[i]);
    json_end_array(json);
}
