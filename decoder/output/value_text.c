#include "decoder/output/value_text.h"

#include "decoder/api/names.h"

/* A list is cut after this share of the limit on strings, as its elements are wider. */
enum { BYTES_PER_ELEMENT = 6, BYTES_PER_HEX_BYTE = 3, ANSWER_ALLOWANCE = 10 };

/* Above this, a kernel argument is more likely a float, an address or a negative number. */
enum { LARGEST_DECIMAL = 1 << 29 };

void write_handle(struct writer *out, struct handle handle)
{
    if (!handle.number) {
        write_text(out, "NULL");
        return;
    }
    const char *kind = handle_kind_name(handle.kind);
    write_text(out, kind ? kind : "object");
    write_char(out, '#');
    write_unsigned(out, handle.number);
}

void write_status(struct writer *out, int32_t status)
{
    const char *name = status_name(status);
    if (name)
        write_text(out, name);
    else
        write_signed(out, status);
}

static void write_constant(struct writer *out, unsigned group, uint64_t number)
{
    const char *name = constant_name(group, number);
    if (!name)
        name = constant_name_in_any_group(number);
    if (name)
        write_text(out, name);
    else
        write_hex(out, number, 0);
}

static void write_flags(struct writer *out, unsigned group, uint64_t flags)
{
    if (!flags) {
        const char *name = constant_name(group, 0);
        write_text(out, name ? name : "0");
    }
    while (flags) {
        const char *name = take_flag_name(group, &flags);
        if (!name) {
            write_hex(out, flags, 0);
            return;
        }
        write_text(out, name);
        if (flags)
            write_char(out, '|');
    }
}

static void write_whole_size(struct writer *out, size_t size)
{
    write_text(out, "...(");
    write_unsigned(out, size);
    write_text(out, " bytes)");
}

static void write_string(struct writer *out, const uint8_t *bytes, size_t size, size_t limit)
{
    if (size <= limit) {
        write_quoted(out, bytes, size);
        return;
    }
    /* Not in the middle of a UTF-8 character. */
    for (unsigned step = 0; step < 3 && limit > 0 && (bytes[limit] & 0xc0) == 0x80; step++)
        limit--;
    write_quoted(out, bytes, limit);
    write_whole_size(out, size);
}

static void write_raw_bytes(struct writer *out, const uint8_t *bytes, size_t size, size_t limit)
{
    size_t shown = size < limit / BYTES_PER_HEX_BYTE ? size : limit / BYTES_PER_HEX_BYTE;
    write_char(out, '<');
    write_hex_bytes(out, bytes, shown);
    write_char(out, '>');
    if (shown < size)
        write_whole_size(out, size);
}

static double as_float(uint64_t word)
{
    float number;
    memcpy(&number, &word, sizeof number);
    return number;
}

/* The trace does not know a kernel parameter's type. Bits that make a float of everyday size
 * hardly ever are meant as an integer, so that reading is offered too. */
static void write_float_reading(struct writer *out, uint64_t word, size_t size)
{
    double number = as_float(word);
    if (size == sizeof number)
        memcpy(&number, &word, sizeof number);
    double magnitude = number < 0 ? -number : number;
    if (size >= sizeof(float) && magnitude >= 1e-9 && magnitude <= 1e12)
        write_format(out, size == sizeof(float) ? " (%.7g as float)" : " (%.15g as double)",
                     number);
}

static void write_kernel_arg(struct writer *out, const uint8_t *bytes, size_t size, size_t limit)
{
    if (size != 1 && size != 2 && size != 4 && size != 8) {
        write_raw_bytes(out, bytes, size, limit);
        return;
    }
    uint64_t word = 0;
    for (size_t i = size; i-- > 0;)
        word = word << 8 | bytes[i];
    if (word <= LARGEST_DECIMAL) {
        write_unsigned(out, word);
    } else {
        write_hex(out, word, 2 * (unsigned)size);
        write_float_reading(out, word, size);
    }
}

static void write_boolean(struct writer *out, uint64_t number)
{
    if (number > 1)
        write_unsigned(out, number);
    else
        write_text(out, number ? "CL_TRUE" : "CL_FALSE");
}

static void write_version(struct writer *out, uint32_t version)
{
    write_format(out, "%u.%u.%u", version >> 22, version >> 12 & 0x3ff, version & 0xfff);
}

static void write_absent(struct writer *out, const char *reason, uint64_t address)
{
    write_text(out, reason);
    if (address) {
        write_text(out, " at ");
        write_hex(out, address, 0);
    }
}

void write_value(struct writer *out, const struct value *value, size_t limit)
{
    switch (value->kind) {
    case VALUE_UNSIGNED:
        write_unsigned(out, value->number);
        break;
    case VALUE_SIGNED:
        write_signed(out, (int64_t)value->number);
        break;
    case VALUE_BOOLEAN:
        write_boolean(out, value->number);
        break;
    case VALUE_STATUS:
        write_status(out, (int32_t)value->number);
        break;
    case VALUE_CONSTANT:
    case VALUE_KEY:
        write_constant(out, value->group, value->number);
        break;
    case VALUE_FLAGS:
        write_flags(out, value->group, value->number);
        break;
    case VALUE_VERSION:
        write_version(out, (uint32_t)value->number);
        break;
    case VALUE_FLOAT:
        write_format(out, "%.9g", as_float(value->number));
        break;
    case VALUE_NULL:
    case VALUE_HANDLE:
        write_handle(out, value->handle);
        break;
    case VALUE_ADDRESS:
    case VALUE_UNWRITTEN:
        write_hex(out, value->number, 0);
        break;
    case VALUE_UNREADABLE:
        write_absent(out, "unreadable", value->number);
        break;
    case VALUE_OMITTED:
        write_absent(out, "omitted", value->number);
        break;
    case VALUE_STRING:
        write_string(out, value->bytes, value->size, limit);
        break;
    case VALUE_BYTES:
        write_raw_bytes(out, value->bytes, value->size, limit);
        break;
    case VALUE_KERNEL_ARG:
        write_kernel_arg(out, value->bytes, value->size, limit);
        break;
    case VALUE_LIST:
        write_char(out, '[');
        break;
    case VALUE_STRUCT:
    case VALUE_PROPERTIES:
        write_char(out, '{');
        break;
    case VALUE_END:
        write_char(out, value->number == VALUE_LIST ? ']' : '}');
        break;
    }
}

struct rendering {
    struct writer *out;
    size_t limit;
    bool needs_comma;
    bool is_list;
    unsigned depth;
    size_t element_count; /* of the outermost list, which alone is cut */
};

static bool has_parts(const struct value *value)
{
    return value->kind >= VALUE_LIST && value->kind <= VALUE_PROPERTIES;
}

/* Follows the nesting, and says whether this value lies past the cut. */
static bool is_cut(struct rendering *rendering, const struct value *value)
{
    if (value->kind == VALUE_END)
        rendering->depth--;
    unsigned depth = rendering->depth;
    rendering->depth += has_parts(value);
    if (depth == 0 && value->kind != VALUE_END)
        rendering->is_list = value->kind == VALUE_LIST;
    if (depth == 1 && rendering->is_list && value->kind != VALUE_END)
        rendering->element_count++;
    if (rendering->element_count <= rendering->limit / BYTES_PER_ELEMENT)
        return false;
    if (depth == 0)
        write_format(rendering->out, "%s...(%zu in all)", rendering->needs_comma ? ", " : "",
                     rendering->element_count);
    return depth > 0;
}

static void render(void *state, const struct value *value)
{
    struct rendering *rendering = state;
    struct writer *out = rendering->out;
    if (is_cut(rendering, value))
        return;
    if (rendering->needs_comma && value->kind != VALUE_END)
        write_text(out, ", ");
    if (value->name) {
        write_text(out, value->name);
        write_char(out, '=');
    }
    write_value(out, value, rendering->limit);
    if (value->kind == VALUE_KEY)
        write_char(out, '=');
    rendering->needs_comma = !has_parts(value) && value->kind != VALUE_KEY;
}

void write_argument(struct writer *out, const struct call *call, unsigned position, size_t limit)
{
    enum api_form form =
        position == CALL_RESULT ? FORM_VALUE : call->function->params[position].form;
    /* Options and answers, build logs among them, are what a reader of the line came for. */
    if ((form == FORM_STRING || form == FORM_QUERY) && limit <= TEXT_WHOLE / ANSWER_ALLOWANCE)
        limit *= ANSWER_ALLOWANCE;
    struct rendering rendering = {.out = out, .limit = limit};
    walk_argument(call, position, render, &rendering);
}

/* The names of a function that this release does not know come from the trace. */
static inline void write_name(struct writer *out, const struct call *call, const char *name)
{
    if (call->function->id == FN_UNKNOWN)
        write_escaped_text(out, name);
    else
        write_text(out, name);
}

void write_call(struct writer *out, const struct call *call, size_t limit)
{
    const struct api_function *function = call->function;
    write_style(out, STYLE_STRONG);
    write_name(out, call, function->name);
    write_style(out, STYLE_PLAIN);
    write_char(out, '(');
    for (unsigned i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        const struct arg *arg = &call->args[i];
        if (i > 0)
            write_text(out, ", ");
        write_style(out, STYLE_FAINT);
        write_name(out, call, param->name);
        write_char(out, '=');
        if (api_is_output(param) && arg->word && arg->state == CONTENT_PRESENT)
            write_char(out, '>');
        write_style(out, STYLE_PLAIN);
        /* The commonest by far, and worth sparing the walk. */
        if (param->form == FORM_VALUE && param->type == TYPE_HANDLE && arg->handle.number)
            write_handle(out, arg->handle);
        else if (param->form == FORM_VALUE && (param->type == TYPE_U32 || param->type == TYPE_SIZE))
            write_unsigned(out, arg->word);
        else
            write_argument(out, call, i, limit);
    }
    write_char(out, ')');
}

void write_outcome(struct writer *out, const struct call *call)
{
    static const char *const unreturned[] = {
        [CALL_OPEN] = "still running",
        [CALL_ABANDONED] = "never returned (abandoned)",
        [CALL_UNFINISHED] = "never returned",
        [CALL_END_LOST] = "unknown; its end is missing from the trace",
    };
    if (call->outcome != CALL_RETURNED) {
        write_styled(out, call->outcome == CALL_OPEN ? STYLE_WARNING : STYLE_BAD,
                     unreturned[call->outcome]);
        return;
    }
    write_style(out, call_failed(call) ? STYLE_BAD : STYLE_GOOD);
    if (call->function->result.type == TYPE_NOTHING)
        write_text(out, "void");
    else if (call->function->result.type == TYPE_STATUS)
        write_status(out, call->status);
    else
        write_argument(out, call, CALL_RESULT, TEXT_WHOLE);
    if (call_has_result(call) && call_failed(call)) {
        write_text(out, ", ");
        write_status(out, call->status);
    }
    write_style(out, STYLE_PLAIN);
}
