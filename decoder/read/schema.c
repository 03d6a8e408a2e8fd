#include "decoder/read/schema.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cltrace/hash.h"
#include "decoder/api/names.h"
#include "decoder/read/read_limits.h"

enum { COLUMN_ROW, COLUMN_ORIGIN, COLUMN_RESULT, COLUMN_FIRST_PARAM };

struct unknown_function {
    struct api_function function;
    struct api_param params[API_MAX_PARAMS + 1];
};

/* Ends the text at the separator, and moves `*rest` past it or to NULL. */
static char *split(char **rest, char separator)
{
    char *start = *rest;
    *rest = strchr(start, separator);
    if (*rest)
        *(*rest)++ = '\0';
    return start;
}

/* Reports print these names as they do the built-in ones, so they must be as harmless. */
static const char *make_identifier(char *name)
{
    if (strlen(name) > READ_MAX_NAME_LENGTH)
        name[READ_MAX_NAME_LENGTH] = '\0';
    for (char *at = name; *at; at++) {
        if ((unsigned char)*at > 'z' || !isalnum((unsigned char)*at))
            *at = '_';
    }
    return *name ? name : "unnamed";
}

static void parse_handle(const char *shape, const char *kind_name, struct api_param *param)
{
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        if (strcmp(kind_name, handle_kind_name(kind)) == 0) {
            param->type = strcmp(shape, "created") == 0 ? TYPE_CREATED : TYPE_HANDLE;
            param->group = (uint16_t)kind;
        }
    }
}

/* False for a shape that is not passed by value. */
static bool parse_value(const char *shape, char *details, struct api_param *param)
{
    static const struct {
        const char *shape;
        enum api_type type;
    } values[] = {
        {"nothing", TYPE_NOTHING},  {"u32", TYPE_U32},        {"i32", TYPE_I32},
        {"u64", TYPE_U64},          {"size", TYPE_SIZE},      {"boolean", TYPE_BOOLEAN},
        {"status", TYPE_STATUS},    {"constant", TYPE_U32},   {"flags", TYPE_U64},
        {"address", TYPE_ADDRESS},  {"handle", TYPE_ADDRESS}, {"created", TYPE_ADDRESS},
        {"callback", TYPE_ADDRESS},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (strcmp(shape, values[i].shape) != 0)
            continue;
        param->type = (uint8_t)values[i].type;
        if (details && (strcmp(shape, "handle") == 0 || strcmp(shape, "created") == 0))
            parse_handle(shape, split(&details, ')'), param);
        return true;
    }
    return false;
}

static struct api_param parse_param(const char *name, char *text)
{
    struct api_param param = {FORM_VALUE,   TYPE_BYTE,    0,    API_NO_PARAM,
                              API_NO_PARAM, API_NO_PARAM, name, "void *"};
    const char *shape = split(&text, '(');
    if (parse_value(shape, text, &param))
        return param;
    if (strcmp(shape, "string") == 0) {
        param.form = FORM_STRING;
        param.type = TYPE_CHAR;
    } else if (strcmp(shape, "out") == 0 && text) {
        char *element = split(&text, '(');
        param.form = parse_value(split(&element, ')'), text, &param) ? FORM_OUT : FORM_OUT_ARRAY;
    } else if (strcmp(shape, "out_array") == 0 || strcmp(shape, "query") == 0) {
        param.form = FORM_OUT_ARRAY;
    } else {
        param.form = FORM_ARRAY;
    }
    return param;
}

static const struct api_function *describe_unknown(char **columns, unsigned param_count)
{
    struct unknown_function *unknown = allocate(1, sizeof *unknown);
    bool is_callback = strcmp(columns[COLUMN_ORIGIN], "callback") == 0;
    unknown->function = (struct api_function){
        .id = FN_UNKNOWN,
        .param_count = (uint8_t)param_count,
        .origin = is_callback ? ORIGIN_CALLBACK : ORIGIN_EXTENSION,
        .name = make_identifier(columns[COLUMN_ROW]),
        .extension = is_callback ? NULL : "unknown",
        .result = parse_param("result", columns[COLUMN_RESULT]),
        .params = unknown->params,
    };
    if (unknown->function.result.form != FORM_VALUE) {
        unknown->function.result.form = FORM_VALUE;
        unknown->function.result.type = TYPE_ADDRESS;
    }
    for (unsigned i = 0; i < param_count; i++) {
        char *shape = columns[COLUMN_FIRST_PARAM + i];
        char *name = split(&shape, ':');
        char no_shape[] = "";
        unknown->params[i] = parse_param(make_identifier(name), shape ? shape : no_shape);
    }
    return &unknown->function;
}

/* By the row's name, which unlike the function's tells its signatures apart. */
static const struct api_function *find_built_in(const char *row, unsigned param_count)
{
    static const char *const rows[] = {
#define FUNCTION(name, ...) #name,
#include "cltrace/api/functions.def"
#undef FUNCTION
    };
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (api_functions[id].param_count == param_count && strcmp(rows[id], row) == 0)
            return &api_functions[id];
    }
    return NULL;
}

static const struct api_function *parse_line(char *line)
{
    char *columns[COLUMN_FIRST_PARAM + API_MAX_PARAMS];
    unsigned count = 0;
    while (line && count < COUNT_OF(columns))
        columns[count++] = split(&line, '\t');
    if (line || count < COLUMN_FIRST_PARAM)
        return NULL;
    unsigned param_count = count - COLUMN_FIRST_PARAM;
    const struct api_function *known = find_built_in(columns[COLUMN_ROW], param_count);
    return known ? known : describe_unknown(columns, param_count);
}

static struct signature signature_of(const struct api_function *function)
{
    struct signature signature = {.function = function, .errcode_position = API_NO_PARAM};
    for (uint8_t i = 0; function && i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        uint16_t bit = (uint16_t)(1U << i);
        if (param->form == FORM_VALUE && type_is_handle(param->type))
            signature.handles_by_value |= bit;
        else if (type_is_handle(param->type) || param->type == TYPE_STRUCT ||
                 param->form == FORM_KERNEL_ARG || param->form == FORM_PROPERTIES ||
                 param->form == FORM_QUERY)
            signature.may_hold_handles |= bit;
        if (param->form == FORM_OUT && param->type == TYPE_STATUS)
            signature.errcode_position = i;
    }
    return signature;
}

bool schema_load(struct schema *schema, struct chunk_index *index)
{
    if (index->header.schema_hash == trace_hash(api_schema, api_schema_size)) {
        for (size_t id = 0; id < FN_COUNT; id++)
            *VECTOR_PUSH(schema->signatures) = signature_of(&api_functions[id]);
        return true;
    }
    free(schema->text);
    schema->text = allocate(index->schema.header.raw_size + 1, 1);
    if (!index->schema.offset || !chunks_decompress(index, &index->schema, (uint8_t *)schema->text))
        return false;
    for (char *rest = schema->text; rest && *rest && schema->signatures.count < READ_MAX_FUNCTIONS;)
        *VECTOR_PUSH(schema->signatures) = signature_of(parse_line(split(&rest, '\n')));
    return true;
}

void schema_free(struct schema *schema)
{
    for (size_t i = 0; i < schema->signatures.count; i++) {
        const struct api_function *function = schema->signatures.items[i].function;
        if (function && function->id == FN_UNKNOWN)
            free((void *)function);
    }
    free(schema->signatures.items);
    free(schema->text);
}
