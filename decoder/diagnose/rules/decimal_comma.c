/* decimal-comma: a number in the options or the source that was printed under a locale with a
 * decimal comma. */
#include <ctype.h>
#include <stdlib.h>

#include "cltrace/hash.h"
#include "decoder/diagnose/words.h"
#include "decoder/model/source.h"

/* printf's %f gives six, which no list of two integers is likely to have. */
enum { PRINTED_DIGITS = 6, MOST_CHECKED = 16 };

static const char digits[] = "0123456789";
static const char spaces[] = " \t\r\n";

struct definition {
    struct source_span name, value;
    int comma;       /* its offset in the value */
    size_t fraction; /* the digits after it */
    bool has_suffix; /* or an exponent */
    bool is_in_source;
};

static bool parse_number(struct definition *definition, const char *value)
{
    const char *whole = value + strspn(value, "\"'(+-");
    const char *comma = whole + strspn(whole, digits);
    if (comma == whole || *comma != ',' || !isdigit((unsigned char)comma[1]))
        return false;
    size_t fraction = strspn(comma + 1, digits);
    const char *end = comma + 1 + fraction;
    const char *plain_end = end;
    if (*end == 'e' || *end == 'E') {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, digits);
    }
    end += *end && strchr("fFhH", *end);
    definition->fraction = fraction;
    definition->has_suffix = end != plain_end;
    end += strspn(end, "\"')");
    definition->value = (struct source_span){value, (int)(end - value)};
    definition->comma = (int)(comma - value);
    return true;
}

static bool parse_value(struct definition *definition, const char *value)
{
    return parse_number(definition, value) && strchr(spaces, value[definition->value.length]);
}

/* Nobody writes two integers in these ways. */
static bool is_certain(const struct definition *definition)
{
    return definition->has_suffix ||
           (definition->value.start[definition->comma + 1] == '0' && definition->fraction > 1);
}

static bool next_definition(const char **cursor, struct definition *definition)
{
    for (const char *found; (found = strstr(*cursor, "-D"));) {
        const char *name = found + 2 + strspn(found + 2, spaces);
        size_t length = strcspn(name, "= \t\r\n");
        *cursor = name + length;
        definition->name = (struct source_span){name, (int)length};
        if (name[length] == '=' && parse_value(definition, name + length + 1))
            return true;
    }
    return false;
}

static const char *before_spaces(const char *source, const char *place)
{
    while (place > source && isspace((unsigned char)place[-1]))
        place--;
    return place;
}

/* Inside braces, a vector literal or a call's parentheses, "1,5" may well mean two values. */
static bool takes_a_list(const char *source, const char *use, bool has_failed)
{
    const char *end = before_spaces(source, use);
    if (end == source || (end[-1] != '(' && end[-1] != '{' && end[-1] != ','))
        return false;
    if (end[-1] != '(')
        return end[-1] == '{' || !has_failed;
    end = before_spaces(source, end - 1);
    if (end - source >= 2 && end[-1] == ')')
        return isdigit((unsigned char)end[-2]);
    bool is_return = end - source >= 6 && strncmp(end - 6, "return", 6) == 0;
    bool is_size = end - source >= 5 && strncmp(end - 5, "_size", 5) == 0;
    return is_size ||
           (end > source && isalnum((unsigned char)end[-1]) && !is_return && !has_failed);
}

/* Its name, or NULL. */
static const char *locale_with_comma(const struct diagnosis *diagnosis)
{
    const struct note *process = diagnosis->state.process;
    if (!process || strcmp(process->fields[FIELD_process_decimal_point].text, ",") != 0)
        return NULL;
    return process->fields[FIELD_process_numeric_locale].text;
}

static bool is_used_as_one_number(const struct diagnosis *diagnosis, const struct call *call,
                                  const char *source, const struct definition *definition)
{
    char *name = duplicate(definition->name.start, (size_t)definition->name.length);
    /* It may be used in a header that the trace does not have. */
    bool is_number = !source_find_word(source, source, name) &&
                     (strncmp(definition->value.start, "0,", 2) == 0 ||
                      definition->fraction == PRINTED_DIGITS || locale_with_comma(diagnosis));
    for (const char *use = source; !is_number && (use = source_find_word(source, use, name));
         use++) {
        const char *line = use;
        while (line > source && line[-1] != '\n' && use - line < 32)
            line--;
        line += strspn(line, spaces);
        /* A macro in the source may well be passed on as a list by another. */
        bool is_directive = definition->is_in_source ? *line == '#' : strncmp(line, "#if", 3) == 0;
        bool is_list = takes_a_list(source, use, call_failed(call)) &&
                       (definition->fraction != PRINTED_DIGITS || !locale_with_comma(diagnosis));
        is_number = !is_directive && !is_list;
    }
    free(name);
    return is_number;
}

static bool find_in_options(const struct diagnosis *diagnosis, const struct call *call,
                            const char *source, struct definition *found)
{
    const char *cursor = arg_text(&call->args[ARG_clBuildProgram_options]);
    for (size_t i = 0; cursor && i < MOST_CHECKED && next_definition(&cursor, found); i++)
        if (is_certain(found) || is_used_as_one_number(diagnosis, call, source, found))
            return true;
    return false;
}

static bool find_in_macros(const struct diagnosis *diagnosis, const struct call *call,
                           const char *source, struct definition *found)
{
    *found = (struct definition){.is_in_source = true};
    const char *name = source;
    for (size_t checked = 0; checked < MOST_CHECKED && (name = strstr(name, "#define"));) {
        name += strlen("#define");
        name += strspn(name, " \t");
        found->name = (struct source_span){name, (int)strcspn(name, "( \t\r\n")};
        const char *value = name + found->name.length;
        if (!parse_value(found, value + strspn(value, " \t")))
            continue;
        checked++;
        if (is_used_as_one_number(diagnosis, call, source, found))
            return true;
    }
    return false;
}

/* "0,5f" anywhere in a source that did not build, or "= 0,5;" in any. */
static bool find_in_code(const struct call *call, const char *source, struct definition *found)
{
    *found = (struct definition){.is_in_source = true};
    for (const char *comma = source; (comma = strchr(comma, ',')); comma++) {
        const char *start = comma;
        while (start > source && (isalnum((unsigned char)start[-1]) || strchr("_.", start[-1])))
            start--;
        if (!isdigit((unsigned char)*start) || !parse_number(found, start))
            continue;
        const char *end = comma + 1 + found->fraction;
        const char *before = before_spaces(source, start - (start > source && start[-1] == '-'));
        found->value.length = (int)(end - start) + (*end == 'f');
        if (*end == 'f' ? call_failed(call) : *end == ';' && before > source && before[-1] == '=')
            return true;
    }
    return false;
}

static void show_fix(struct finding *finding, const struct definition *definition)
{
    const char *value = definition->value.start;
    int comma = definition->comma, rest = definition->value.length - comma - 1;
    finding_fix(finding,
                "Write %.*s.%.*s. Format numbers for the compiler in the \"C\" locale; running "
                "with LC_ALL=C shows whether the locale is to blame.",
                comma, value, rest, value + comma + 1);
    if (definition->fraction == 3 && !definition->has_suffix && *value != '0')
        finding_fix(finding, "If the comma separates thousands, write %.*s%.*s.", comma, value,
                    rest, value + comma + 1);
}

static void report(struct diagnosis *diagnosis, const struct call *call,
                   const struct definition *definition)
{
    struct source_span name = definition->name, value = definition->value;
    struct group *group = (call_failed(call) ? group_start_cause : group_start)(
        diagnosis, FINDING_decimal_comma, call, call->site,
        name.length ? trace_hash(name.start, (size_t)name.length) : 0);
    if (!group)
        return;
    const char *given = definition->is_in_source
                            ? "a source that has "
                            : WORDS_FORMAT(diagnosis, "-D%.*s=", name.length, name.start);
    bool is_error = is_certain(definition) || definition->fraction >= PRINTED_DIGITS;
    struct finding *finding = group->finding = REPORT(
        diagnosis, decimal_comma, is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
        "%s was given %s%.*s, with a decimal comma. %s", words_call(diagnosis, call), given,
        value.length, value.start,
        call_failed(call) ? "The compiler reads two numbers, and the build failed."
                          : "The compiler reads two numbers, so the kernel gets a wrong value.");
    if (!definition->is_in_source)
        finding_evidence(finding, "Options: %s", arg_text(&call->args[ARG_clBuildProgram_options]));
    else if (name.length)
        finding_evidence(finding, "It is the value of the macro %.*s.", name.length, name.start);
    finding_evidence(finding, "Called from %s", words_site(diagnosis, call->site));
    if (locale_with_comma(diagnosis))
        finding_evidence(finding, "The numeric locale, %s, writes numbers that way.",
                         locale_with_comma(diagnosis));
    show_fix(finding, definition);
}

static bool compiles(const struct api_function *function, const struct roles *roles)
{
    (void)roles;
    return function->id == FN_clBuildProgram || function->id == FN_clCompileProgram;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)memory;
    char *source = source_of(object_passed(&diagnosis->state.objects, call->args, KIND_program));
    struct definition found = {0};
    if (find_in_options(diagnosis, call, source, &found) ||
        find_in_macros(diagnosis, call, source, &found) || find_in_code(call, source, &found))
        report(diagnosis, call, &found);
    free(source);
}

const struct rule decimal_comma_rule = {.wants = compiles, .call = on_call};
