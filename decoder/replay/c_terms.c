/* Terms as C expressions. Of the trace's own text, only string literals are made here. */
#include <inttypes.h>

#include "decoder/api/names.h"
#include "decoder/replay/c_source.h"

enum {
    MOST_BYTES_INLINE = 128,
    LITERAL_WIDTH = 72,
    PARTS_A_LINE = 12,
    PARAMS_A_LINE = 5,
    WIDE_PARTS_A_LINE = 4
};

#define NEXT_LINE "\n            "

static const char *separator_before(size_t item, size_t items_a_line)
{
    if (item == 0)
        return "";
    return item % items_a_line ? ", " : "," NEXT_LINE;
}

void c_write_variable(struct writer *out, struct c_source *source, uint32_t variable)
{
    static const char *const names[VARIABLE_KIND_COUNT] = {
        [VARIABLE_LENT_EVENT] = "done", [VARIABLE_HOST] = "host",
        [VARIABLE_MAPPED] = "mapped",   [VARIABLE_SHARED] = "svm",
        [VARIABLE_PITCH] = "pitch",     [VARIABLE_SYNC_POINT] = "sync_point",
    };
    const struct variable *named = &source->plan->variables.items[variable];
    source->is_named[variable] = true;
    if (named->kind == VARIABLE_FUNCTION)
        write_format(out, "%s_", api_functions[named->of].name);
    else
        write_text(out, named->kind == VARIABLE_HANDLE ? handle_kind_name(named->of)
                                                       : names[named->kind]);
    write_unsigned(out, named->number);
}

/* By types that every version of the headers has. */
static const char *plain_type(unsigned type, unsigned group)
{
    switch (type) {
    case TYPE_NOTHING:
        return "void";
    case TYPE_U32:
    case TYPE_BOOLEAN:
    case TYPE_CONSTANT:
        return "cl_uint";
    case TYPE_I32:
    case TYPE_STATUS:
        return "cl_int";
    case TYPE_U64:
    case TYPE_FLAGS:
        return "cl_ulong";
    case TYPE_SIZE:
        return "size_t";
    case TYPE_HANDLE:
    case TYPE_CREATED:
        return group <= KIND_event ? handle_c_type(group) : "void *";
    default:
        return "void *";
    }
}

void c_write_variable_type(struct writer *out, const struct variable *variable)
{
    static const char *const types[VARIABLE_KIND_COUNT] = {
        [VARIABLE_FUNCTION] = "void *",    [VARIABLE_LENT_EVENT] = "cl_event",
        [VARIABLE_HOST] = "char *",        [VARIABLE_MAPPED] = "char *",
        [VARIABLE_SHARED] = "char *",      [VARIABLE_PITCH] = "size_t",
        [VARIABLE_SYNC_POINT] = "cl_uint",
    };
    const char *type = variable->kind == VARIABLE_HANDLE ? plain_type(TYPE_HANDLE, variable->of)
                                                         : types[variable->kind];
    write_format(out, "%s%s", type, strchr(type, '*') ? "" : " ");
}

void c_write_callee(struct writer *out, struct c_source *source, const struct plan_step *step)
{
    const struct api_function *function = &api_functions[step->function];
    write_format(out, "((%s (CL_API_CALL *)(",
                 plain_type(function->result.type, function->result.group));
    for (unsigned i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        bool is_plain = param->form == FORM_VALUE && param->type != TYPE_ADDRESS;
        write_format(out, "%s%s", separator_before(i, PARAMS_A_LINE),
                     is_plain ? plain_type(param->type, param->group) : "const void *");
    }
    write_text(out, "))" NEXT_LINE);
    c_write_variable(out, source, step->callee);
    write_char(out, ')');
}

/* An extension's names end with its vendor's, and each version of OpenCL adds device queries. */
static bool may_be_undefined(const char *name, unsigned group, int64_t value)
{
    enum { LAST_DEVICE_QUERY_OF_1_2 = 0x1049 };
    static const char *const vendors[] = {"_KHR", "_EXT", "_INTEL", "_ARM",  "_IMG",   "_QCOM",
                                          "_NV",  "_AMD", "_APPLE", "_POCL", "_ALTERA"};
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        if (strcmp(strrchr(name, '_'), vendors[i]) == 0)
            return true;
    }
    return (group == GROUP_device_info && value > LAST_DEVICE_QUERY_OF_1_2) ||
           group == GROUP_icdl_info;
}

static void write_name(struct writer *out, struct c_source *source, const char *name,
                       unsigned group, int64_t value)
{
    write_text(out, name);
    if (!may_be_undefined(name, group, value))
        return;
    for (size_t i = 0; i < source->constants.count; i++) {
        if (source->constants.items[i].name == name)
            return;
    }
    *VECTOR_PUSH(source->constants) = (struct c_constant){name, value};
}

void c_write_status(struct writer *out, struct c_source *source, int32_t status)
{
    if (status_name(status))
        write_name(out, source, status_name(status), GROUP_none, status);
    else
        write_signed(out, status);
}

static void write_plain_number(struct writer *out, uint64_t number)
{
    if (number > UINT32_MAX)
        write_hex(out, number, 1);
    else
        write_unsigned(out, number);
}

static void write_flags(struct writer *out, struct c_source *source, const struct term *term)
{
    uint64_t flags = term->number, before = flags;
    const char *separator = "";
    for (const char *name; (name = take_flag_name(term->group, &flags)); before = flags) {
        write_text(out, separator);
        write_name(out, source, name, term->group, (int64_t)(before & ~flags));
        separator = " | ";
    }
    if (flags || !term->number)
        write_format(out, "%s%#" PRIx64, separator, flags);
}

static void write_number(struct writer *out, struct c_source *source, const struct term *term)
{
    bool is_constant = term->type == VALUE_CONSTANT || term->type == VALUE_KEY;
    const char *name = is_constant ? constant_name(term->group, term->number) : NULL;
    bool is_signed = term->type == VALUE_SIGNED || term->type == VALUE_STATUS ||
                     term->group == GROUP_command_execution_status;
    if (name)
        write_name(out, source, name, term->group,
                   is_signed ? (int32_t)term->number : (int64_t)term->number);
    else if (term->type == VALUE_FLAGS)
        write_flags(out, source, term);
    else if (term->type == VALUE_BOOLEAN && term->number <= 1)
        write_text(out, term->number ? "CL_TRUE" : "CL_FALSE");
    else if (is_signed && term->type != VALUE_UNSIGNED)
        write_signed(out, (int32_t)term->number);
    else if (is_constant)
        write_hex(out, term->number, 1);
    else
        write_plain_number(out, term->number);
}

/* Three octal digits cannot run into what follows, and an escaped `?` cannot start a trigraph. */
static void write_literal(struct writer *out, const uint8_t *bytes, size_t size)
{
    write_char(out, '"');
    for (size_t i = 0; i < size; i++) {
        if (i && i % LITERAL_WIDTH == 0)
            write_text(out, "\"" NEXT_LINE "\"");
        if (bytes[i] < ' ' || bytes[i] > '~')
            write_format(out, "\\%03o", bytes[i]);
        else
            write_format(out, "%s%c", strchr("\"\\?", bytes[i]) ? "\\" : "", bytes[i]);
    }
    write_char(out, '"');
}

void c_write_file_name(struct writer *out, struct c_source *source, struct c_file contents,
                       bool is_source)
{
    uint64_t key = contents.bytes ? (uintptr_t)contents.bytes : contents.hash;
    size_t number = (size_t)word_map_get(&source->file_numbers, key);
    if (!number) {
        contents.name =
            is_source ? format_text("kernels%u.cl", ++source->source_count)
                      : format_text("data%zu.bin", source->files.count - source->source_count + 1);
        *VECTOR_PUSH(source->files) = contents;
        number = source->files.count;
        word_map_set(&source->file_numbers, key, number);
    }
    write_format(out, "\"%s\"", source->files.items[number - 1].name);
}

static void write_file_contents(struct writer *out, struct c_source *source,
                                const struct term *term)
{
    c_use(source, HELPER_FILE);
    write_text(out, "contents_of(");
    c_write_file_name(out, source, (struct c_file){.bytes = term->bytes, .size = term->size},
                      term->kind == TERM_SOURCE);
    write_char(out, ')');
}

/* The trace has no types for a kernel's arguments, so a likely meaning is shown beside the bits. */
static void write_bits(struct writer *out, const uint8_t *bytes, size_t size)
{
    enum { LIKELY_NEGATIVE = 1 << 20 };
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } as = {0};
    memcpy(&as, bytes, size);
    double real = size == sizeof(float) ? as.narrow : as.wide;
    int64_t integer = size == sizeof(float) ? (int32_t)as.bits : (int64_t)as.bits;
    if ((real > 1e-9 && real < 1e9) || (real < -1e-9 && real > -1e9))
        write_format(out, "%#" PRIx64 " /* %g */", as.bits, real);
    else if (integer < 0 && integer > -LIKELY_NEGATIVE)
        write_format(out, "%#" PRIx64 " /* %" PRId64 " */", as.bits, integer);
    else
        write_plain_number(out, as.bits);
}

static void write_word(struct writer *out, const struct term *term)
{
    write_format(out, "&(%s){", term->size == sizeof(float) ? "cl_uint" : "cl_ulong");
    write_bits(out, term->bytes, term->size);
    write_char(out, '}');
}

/* As a vector or a struct is. */
static bool is_short_run_of_words(const struct term *term)
{
    return term->size && term->size <= MOST_BYTES_INLINE && term->size % sizeof(uint32_t) == 0;
}

static void write_words(struct writer *out, const struct term *term)
{
    write_text(out, "(cl_uint[]){");
    for (uint32_t i = 0; i < term->size / sizeof(uint32_t); i++) {
        write_text(out, separator_before(i, WIDE_PARTS_A_LINE));
        write_bits(out, term->bytes + i * sizeof(uint32_t), sizeof(uint32_t));
    }
    write_char(out, '}');
}

static void write_byte_array(struct writer *out, struct c_source *source, const struct term *term)
{
    if (term->size > MOST_BYTES_INLINE) {
        write_file_contents(out, source, term);
        return;
    }
    write_text(out, "(const unsigned char[]){");
    for (uint32_t i = 0; i < term->size; i++)
        write_format(out, "%s%u", separator_before(i, PARTS_A_LINE), term->bytes[i]);
    write_text(out, term->size ? "}" : "0}");
}

static void write_simple(struct writer *out, struct c_source *source, const struct term *term)
{
    if (term->kind == TERM_NUMBER) {
        write_number(out, source, term);
    } else if (term->kind == TERM_VARIABLE) {
        c_write_variable(out, source, term->variable);
        if (term->number)
            write_format(out, " + %" PRIu64, term->number);
    } else if (term->kind == TERM_ANSWER) {
        c_use(source, HELPER_ANSWER);
        write_text(out, "(void *)answer");
    } else if (term->kind == TERM_TEXT) {
        write_literal(out, term->bytes, term->size);
    } else if (term->kind == TERM_SOURCE) {
        write_file_contents(out, source, term);
    } else if (term->kind == TERM_BYTES) {
        write_byte_array(out, source, term);
    } else {
        write_text(out, term->kind == TERM_WILD ? "(void *)8" : "NULL");
    }
}

/* The type that the parameter points to. */
static void write_element_type(struct writer *out, const struct api_function *function,
                               const struct api_param *param, unsigned type)
{
    const char *declared = param->c_type;
    if (!api_is_exported(function) || strcmp(declared, "const void *") == 0 ||
        strcmp(declared, "void *") == 0) {
        write_text(out, plain_type(type, param->group));
        return;
    }
    size_t length = (size_t)(strrchr(declared, '*') - declared);
    bool holds_pointers = declared[length - 1] == '*';
    size_t skipped = !holds_pointers && strncmp(declared, "const ", 6) == 0 ? 6 : 0;
    write_bytes(out, declared + skipped, length - skipped - !holds_pointers);
}

static void write_struct(struct writer *out, struct c_source *source, const struct term *whole)
{
    bool is_array = whole->group == STRUCT_level_range;
    write_format(out, "%s(%s){", is_array ? "" : "&", struct_c_type(whole->group));
    struct struct_member member;
    for (unsigned i = 0; i < whole->size && struct_member(whole->group, i, sizeof(void *), &member);
         i++) {
        const struct term *part = whole + 1 + i;
        if (i && !is_array &&
            (part->kind == TERM_NULL || (part->kind == TERM_NUMBER && !part->number)))
            continue;
        write_text(out, separator_before(i, 1));
        if (!is_array)
            write_format(out, ".%s = ", member.name);
        write_simple(out, source, part);
    }
    write_char(out, '}');
}

/* A program can pass an object of the wrong kind, which C would warn of. */
static void write_cast_if_mistaken(struct writer *out, const struct c_source *source,
                                   const struct term *term, const struct api_param *param)
{
    if (param && param->type == TYPE_HANDLE && term->kind == TERM_VARIABLE &&
        source->plan->variables.items[term->variable].kind == VARIABLE_HANDLE &&
        source->plan->variables.items[term->variable].of != param->group)
        write_text(out, "(void *)");
}

static void write_list(struct writer *out, struct c_source *source, const struct term *whole,
                       const struct api_function *function, const struct api_param *param)
{
    if (whole->type == TYPE_HANDLE && whole->size == 1 && whole[1].kind == TERM_VARIABLE) {
        write_cast_if_mistaken(out, source, whole + 1, param);
        write_char(out, '&');
        write_simple(out, source, whole + 1);
        return;
    }
    write_char(out, '(');
    write_element_type(out, function, param,
                       param->form == FORM_KERNEL_ARG ? TYPE_ADDRESS : whole->type);
    write_text(out, "[]){");
    size_t parts_a_line = param->form == FORM_PROPERTIES ? WIDE_PARTS_A_LINE : PARTS_A_LINE;
    for (uint32_t i = 0; i < whole->size; i++) {
        const struct term *part = whole + 1 + i;
        write_text(out, separator_before(i, param->form == FORM_LIST ? 1 : parts_a_line));
        if (param->form == FORM_PROPERTIES && part->kind != TERM_NUMBER)
            write_text(out, "(intptr_t)");
        write_cast_if_mistaken(out, source, part, param);
        write_simple(out, source, part);
    }
    write_char(out, '}');
}

static void write_output(struct writer *out, struct c_source *source, const struct term *term,
                         const struct api_function *function, const struct api_param *param)
{
    write_char(out, '&');
    if (term->variable) {
        c_write_variable(out, source, term->variable);
        return;
    }
    write_char(out, '(');
    write_element_type(out, function, param, param->type);
    write_text(out, "){0}");
}

static void write_helper_name(struct writer *out, struct c_source *source, enum c_helper helper,
                              const char *text)
{
    c_use(source, helper);
    write_text(out, text);
}

void c_write_term(struct writer *out, struct c_source *source, const struct term *term,
                  const struct api_function *function, const struct api_param *param)
{
    bool is_word = term->size == sizeof(uint32_t) || term->size == sizeof(uint64_t);
    write_cast_if_mistaken(out, source, term, param);
    if (term->kind == TERM_LIST)
        write_list(out, source, term, function, param);
    else if (term->kind == TERM_STRUCT)
        write_struct(out, source, term);
    else if (term->kind == TERM_OUTPUT)
        write_output(out, source, term, function, param);
    else if (term->kind == TERM_BYTES && is_word)
        write_word(out, term);
    else if (term->kind == TERM_BYTES && is_short_run_of_words(term))
        write_words(out, term);
    else if (term->kind == TERM_POINTER_SIZE)
        write_format(out, "sizeof(%s)", plain_type(TYPE_HANDLE, term->group));
    else if (term->kind == TERM_IDLE_CALLBACK)
        write_helper_name(out, source, HELPER_IDLE, "(void *)do_nothing");
    else if (term->kind == TERM_FREEING_CALLBACK)
        write_helper_name(out, source, HELPER_FREEING, "free_with");
    else if (term->kind == TERM_STATUS)
        write_helper_name(out, source, HELPER_STATUS, "&status");
    else if (term->kind == TERM_ANSWER && param->form == FORM_QUERY)
        write_helper_name(out, source, HELPER_ANSWER, "answer");
    else if (term->kind == TERM_ANSWER_SIZE)
        write_helper_name(out, source, HELPER_ANSWER, "ANSWER_SIZE");
    else
        write_simple(out, source, term);
}
