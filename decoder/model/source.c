#include "decoder/model/source.h"

#include <ctype.h>
#include <stdlib.h>

#include "decoder/output/writer.h"

static const char spaces[] = " \t\r\n\\";
static const char word_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static void blank_comments(char *text)
{
    while ((text = strchr(text, '/'))) {
        size_t length = 0;
        if (text[1] == '/') {
            length = strcspn(text, "\n");
        } else if (text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            length = end ? (size_t)(end + 2 - text) : strlen(text);
        }
        memset(text, ' ', length);
        text += length ? length : 1;
    }
}

char *source_of(const struct object *object)
{
    const struct object *program = object_ancestor(object, KIND_program);
    const struct call *creation = program ? program->program.source : NULL;
    struct writer *out = writer_open_memory();
    struct list_element piece;
    size_t cursor = 0;
    while (creation && arg_next_element(&creation->args[ARG_clCreateProgramWithSource_strings],
                                        &cursor, &piece))
        write_bytes(out, piece.bytes, strnlen((const char *)piece.bytes, piece.size));
    char *text = writer_close_to_text(out);
    blank_comments(text);
    return text;
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

const char *source_find_word(const char *source, const char *from, const char *word)
{
    size_t length = strlen(word);
    for (; length && (from = strstr(from, word)); from += length)
        if ((from == source || !is_word_character(from[-1])) && !is_word_character(from[length]))
            return from;
    return NULL;
}

/* The first of `stops` outside any parentheses that open after `text`, or the end. */
static const char *skip_to(const char *text, const char *stops)
{
    for (size_t depth = 0; *text && (depth || !strchr(stops, *text)); text++)
        depth += (size_t)(*text == '(') - (size_t)(*text == ')');
    return text;
}

/* A kernel's name follows its `void`, with perhaps attributes between. */
static bool name_after(const char *text, struct source_span *name)
{
    for (;;) {
        text += strspn(text, spaces);
        size_t length = strspn(text, word_characters);
        const char *next = text + length + strspn(text + length, spaces);
        if (!length || *next != '(')
            return false;
        if (strncmp(text, "__attribute", strlen("__attribute")) != 0) {
            *name = (struct source_span){text, (int)length};
            return true;
        }
        text = skip_to(next + 1, ")");
        text += *text != '\0';
    }
}

bool source_next_kernel(const char *source, const char **cursor, struct source_span *name)
{
    for (const char *found; (found = strstr(*cursor, "kernel"));) {
        *cursor = found + strlen("kernel");
        if (found - source >= 2 && found[-1] == '_' && found[-2] == '_')
            found -= 2;
        if ((found > source && is_word_character(found[-1])) || is_word_character(**cursor))
            continue;
        const char *type = source_find_word(source, *cursor, "void");
        if (!type)
            return false;
        *cursor = type;
        if (name_after(type + strlen("void"), name))
            return true;
    }
    return false;
}

static const char *parameters_of(const char *source, const char *kernel)
{
    const char *parameters = NULL;
    struct source_span name;
    for (const char *cursor = source; source_next_kernel(source, &cursor, &name);) {
        if (strncmp(name.start, kernel, (size_t)name.length) != 0 || kernel[name.length])
            continue;
        if (parameters)
            return NULL;
        parameters = strchr(name.start, '(') + 1;
    }
    return parameters;
}

static char *on_one_line(const char *start, const char *end)
{
    struct writer *out = writer_open_memory();
    for (const char *separator = ""; (start += strspn(start, spaces)) < end; separator = " ") {
        size_t length = strcspn(start, spaces);
        length = length < (size_t)(end - start) ? length : (size_t)(end - start);
        write_text(out, separator);
        write_bytes(out, start, length);
        start += length;
    }
    return writer_close_to_text(out);
}

int source_kernel_parameter(const char *source, const char *kernel, uint64_t position,
                            char **declaration)
{
    *declaration = NULL;
    const char *start = kernel ? parameters_of(source, kernel) : NULL;
    if (!start || *skip_to(start, ")#") != ')')
        return -1;
    int count = 0;
    for (const char *end = start; *end != ')'; start = end + 1) {
        end = skip_to(start, ",)");
        char *parameter = on_one_line(start, end);
        if (*parameter && strcmp(parameter, "void") != 0 && (uint64_t)count++ == position)
            *declaration = parameter;
        else
            free(parameter);
    }
    return count;
}

static size_t size_of_type(const char *word, size_t length)
{
    static const struct {
        const char *name;
        size_t size;
    } types[] = {{"char", 1}, {"short", 2}, {"half", 2},  {"int", 4},
                 {"long", 8}, {"float", 4}, {"double", 8}};
    const char *end = word + length;
    word += *word == 'u';
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t name_length = strlen(types[i].name);
        if (strncmp(word, types[i].name, name_length) != 0)
            continue;
        char *rest;
        size_t width = word + name_length == end ? 1 : strtoul(word + name_length, &rest, 10);
        if (word + name_length == end || rest == end)
            return types[i].size * (width == 3 ? 4 : width);
    }
    return 0;
}

size_t source_parameter_size(const char *declaration, size_t pointer_size)
{
    if (strchr(declaration, '*'))
        return strstr(declaration, "local ") ? 0 : pointer_size;
    for (const char *word = declaration; *word; word += *word == ' ') {
        size_t length = strcspn(word, " ");
        size_t size = size_of_type(word, length);
        if (size)
            return size;
        word += length;
    }
    return 0;
}
