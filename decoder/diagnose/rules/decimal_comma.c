/* decimal-comma: a -D value that was printed under a locale with a decimal comma. */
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
    bool is_certain; /* it cannot be two integers */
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
    definition->is_certain =
        end != plain_end || fraction >= PRINTED_DIGITS || (comma[1] == '0' && fraction > 1);
    end += strspn(end, "\"')");
    definition->value = (struct source_span){value, (int)(end - value)};
    definition->comma = (int)(comma - value);
    return !*end || isspace((unsigned char)*end);
}

static bool next_definition(const char **cursor, struct definition *definition)
{
    for (const char *found; (found = strstr(*cursor, "-D"));) {
        const char *name = found + 2 + strspn(found + 2, spaces);
        size_t length = strcspn(name, "= \t\r\n");
        *cursor = name + length;
        definition->name = (struct source_span){name, (int)length};
        if (name[length] == '=' && parse_number(definition, name + length + 1))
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

static bool is_used_as_one_number(struct diagnosis *diagnosis, const struct call *call,
                                  const struct definition *definition)
{
    char *source = source_of(object_passed(&diagnosis->state.objects, call->args, KIND_program));
    char *name = duplicate(definition->name.start, (size_t)definition->name.length);
    /* It may be used in a header that the trace does not have. */
    bool is_number =
        !source_find_word(source, source, name) &&
        (strncmp(definition->value.start, "0,", 2) == 0 || locale_with_comma(diagnosis));
    for (const char *use = source; !is_number && (use = source_find_word(source, use, name));
         use++) {
        const char *line = use;
        while (line > source && line[-1] != '\n' && use - line < 32)
            line--;
        line += strspn(line, spaces);
        is_number = strncmp(line, "#if", 3) != 0 && !takes_a_list(source, use, call_failed(call));
    }
    free(name);
    free(source);
    return is_number;
}

static void report(struct diagnosis *diagnosis, const struct call *call,
                   const struct definition *definition)
{
    struct source_span name = definition->name, value = definition->value;
    struct group *group = (call_failed(call) ? group_start_cause : group_start)(
        diagnosis, FINDING_decimal_comma, call, call->site,
        trace_hash(name.start, (size_t)name.length));
    if (!group)
        return;
    struct finding *finding = group->finding = REPORT(
        diagnosis, decimal_comma, definition->is_certain ? SEVERITY_ERROR : SEVERITY_WARNING,
        "%s was given -D%.*s=%.*s, with a decimal comma. %s", words_call(diagnosis, call),
        name.length, name.start, value.length, value.start,
        call_failed(call) ? "The compiler reads two numbers, and the build failed."
                          : "The compiler reads two numbers, so the kernel gets a wrong value.");
    finding_evidence(finding, "Options: %s", arg_text(&call->args[ARG_clBuildProgram_options]));
    finding_evidence(finding, "Called from %s", words_site(diagnosis, call->site));
    if (locale_with_comma(diagnosis))
        finding_evidence(finding, "The numeric locale, %s, writes numbers that way.",
                         locale_with_comma(diagnosis));
    finding_fix(finding,
                "Write %.*s.%.*s. Format numbers for the compiler in the \"C\" locale; running "
                "with LC_ALL=C shows whether the locale is to blame.",
                definition->comma, value.start, value.length - definition->comma - 1,
                value.start + definition->comma + 1);
}

static bool compiles(const struct api_function *function, const struct roles *roles)
{
    (void)roles;
    return function->id == FN_clBuildProgram || function->id == FN_clCompileProgram;
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    (void)memory;
    const char *cursor = arg_text(&call->args[ARG_clBuildProgram_options]);
    struct definition definition;
    for (size_t i = 0; cursor && i < MOST_CHECKED && next_definition(&cursor, &definition); i++) {
        if (definition.is_certain || is_used_as_one_number(diagnosis, call, &definition)) {
            report(diagnosis, call, &definition);
            return;
        }
    }
}

const struct rule decimal_comma_rule = {.wants = compiles, .call = on_call};
