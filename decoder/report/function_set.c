#include "decoder/report/function_set.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "decoder/support/memory.h"
#include "decoder/support/nearest.h"

struct group {
    const char *name;
    bool (*has)(const struct api_function *function, unsigned which);
    unsigned which;
};

static bool has_trait(const struct api_function *function, unsigned trait)
{
    return function->traits & trait;
}

static bool has_origin(const struct api_function *function, unsigned origin)
{
    return function->origin == origin;
}

static bool has_form(const struct api_function *function, unsigned form)
{
    for (unsigned i = 0; i < function->param_count; i++)
        if (function->params[i].form == form)
            return true;
    return false;
}

/* Every command has a wait list and an event, which would make these groups say nothing. */
static bool is_about(const struct api_function *function, const struct api_param *param)
{
    bool is_handle = param->type == TYPE_HANDLE || param->type == TYPE_CREATED;
    return is_handle && !(function->traits & ENQUEUES && param->group == KIND_event);
}

static bool makes(const struct api_function *function, unsigned type)
{
    for (unsigned i = 0; i < function->param_count; i++)
        if (function->params[i].type == type && is_about(function, &function->params[i]))
            return true;
    return function->result.type == type;
}

static bool uses_kind(const struct api_function *function, unsigned kind)
{
    for (unsigned i = 0; i < function->param_count; i++)
        if (function->params[i].group == kind && is_about(function, &function->params[i]))
            return true;
    return function->result.group == kind && is_about(function, &function->result);
}

static const struct group groups[] = {
    {"%create", makes, TYPE_CREATED},  {"%retain", has_trait, RETAINS},
    {"%release", has_trait, RELEASES}, {"%query", has_form, FORM_QUERY},
    {"%build", has_trait, BUILDS},     {"%enqueue", has_trait, ENQUEUES},
    {"%wait", has_trait, WAITS},       {"%callback", has_origin, ORIGIN_CALLBACK},
#define KIND(name, c_type) {"%" #name, uses_kind, KIND_##name},
#include "cltrace/api/kinds.def"
#undef KIND
};

static char *refuse(const char *what, const struct nearest *nearest, const char *listing)
{
    if (nearest->best)
        return format_text("no %s matches '%s'; did you mean '%s'?", what, nearest->word,
                           nearest->best);
    return format_text("no %s matches '%s'; '%s' lists them", what, nearest->word, listing);
}

static char *add_group(bool set[FN_COUNT], const char *name)
{
    struct nearest nearest = nearest_start(name, strlen(name));
    for (const struct group *group = groups; group < groups + COUNT_OF(groups); group++) {
        if (strcasecmp(group->name, name) == 0) {
            for (size_t id = 0; id < FN_COUNT; id++)
                set[id] |= group->has(&api_functions[id], group->which);
            return NULL;
        }
        nearest_offer(&nearest, group->name);
    }
    return refuse("group", &nearest, "cltrace print --help");
}

/* `*` and `?` only. mingw has no fnmatch. */
static bool glob_matches(const char *glob, const char *name)
{
    const char *after_star = NULL;
    const char *retry = name;
    while (*name) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = name;
        } else if (*glob == '?' || tolower((unsigned char)*glob) == tolower((unsigned char)*name)) {
            glob++;
            name++;
        } else if (after_star) {
            glob = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

char *function_set_add(bool set[FN_COUNT], const char *pattern)
{
    if (*pattern == '%')
        return add_group(set, pattern);
    struct nearest nearest = nearest_start(pattern, strlen(pattern));
    bool found = false;
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (glob_matches(pattern, api_functions[id].name))
            found = set[id] = true;
        nearest_offer(&nearest, api_functions[id].name);
    }
    return found ? NULL : refuse("function", &nearest, "cltrace functions");
}
