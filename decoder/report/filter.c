#include "decoder/report/filter.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "decoder/api/names.h"
#include "decoder/report/function_set.h"

typedef char *item_parser(struct filter *filter, const char *item, bool *negated);

static char *parse_list(struct filter *filter, const char *list, item_parser *parse)
{
    static const char separators[] = ", \t\r\n";
    filter->is_active = true;
    list += strspn(list, separators);
    char *problem = *list ? NULL : format_text("the list is empty");
    bool negated = false;
    while (*list && !problem) {
        size_t length = strcspn(list, separators);
        char *item = duplicate(list, length);
        problem = parse(filter, item, &negated);
        free(item);
        list += length + strspn(list + length, separators);
    }
    return problem;
}

/* Reads a number above 0, and moves past it and the spaces around it. */
static bool take_number(const char **text, uint64_t limit, uint64_t *number)
{
    const char *start = *text + strspn(*text, " ");
    if (!isdigit((unsigned char)*start))
        return false;
    char *end;
    errno = 0;
    uint64_t value = strtoull(start, &end, 10);
    if (errno || value == 0 || value > limit)
        return false;
    *number = value;
    *text = end + strspn(end, " ");
    return true;
}

static char *add_functions(struct filter *filter, const char *item, bool *negated)
{
    if (*item == '!') {
        *negated = true;
        item++;
    }
    filter->names_wanted_functions |= !*negated;
    return function_set_add(*negated ? filter->unwanted : filter->wanted, item);
}

char *filter_add_functions(struct filter *filter, const char *list)
{
    static const char strace_prefix[] = "trace=";
    if (strncmp(list, strace_prefix, strlen(strace_prefix)) == 0)
        list += strlen(strace_prefix);
    return parse_list(filter, list, add_functions);
}

static char *add_thread(struct filter *filter, const char *item,
                        __attribute__((unused)) bool *negated)
{
    const char *rest = item + (tolower((unsigned char)*item) == 't');
    uint64_t number;
    if (!take_number(&rest, UINT32_MAX, &number) || *rest)
        return format_text("'%s' is no thread; threads are numbered from 1", item);
    *VECTOR_PUSH(filter->threads) = (uint32_t)number;
    return NULL;
}

char *filter_add_threads(struct filter *filter, const char *list)
{
    return parse_list(filter, list, add_thread);
}

static char *add_object(struct filter *filter, const char *item,
                        __attribute__((unused)) bool *negated)
{
    size_t length = strcspn(item, "#0123456789");
    const char *rest = item + length + (item[length] == '#');
    uint64_t number;
    bool has_number = take_number(&rest, UINT32_MAX, &number) && !*rest;
    for (uint32_t kind = 0; has_number && kind < KIND_COUNT; kind++) {
        const char *name = handle_kind_name(kind);
        if (strlen(name) == length && strncasecmp(name, item, length) == 0) {
            *VECTOR_PUSH(filter->objects) = (struct handle){kind, (uint32_t)number};
            return NULL;
        }
    }
    return format_text("'%s' is no object; name one as print does, such as mem#1 or queue#2", item);
}

char *filter_add_objects(struct filter *filter, const char *list)
{
    return parse_list(filter, list, add_object);
}

char *filter_set_range(struct filter *filter, const char *range)
{
    filter->is_active = true;
    filter->first = 0;
    filter->last = UINT64_MAX;
    const char *rest = range;
    bool has_number = take_number(&rest, UINT64_MAX, &filter->first);
    if (*rest == '-') {
        rest++;
        has_number |= take_number(&rest, UINT64_MAX, &filter->last);
    } else {
        filter->last = filter->first;
    }
    if (!has_number || *rest || filter->first > filter->last)
        return format_text("'%s' is no range; write 7, 7-20, 7- or -20, counting from 1", range);
    return NULL;
}

void filter_keep_failures(struct filter *filter)
{
    filter->is_active = true;
    filter->failures_only = true;
}

void filter_free(struct filter *filter)
{
    free(filter->threads.items);
    free(filter->objects.items);
}

bool filter_takes_entry(const struct filter *filter, const struct call *call, uint64_t position)
{
    unsigned id = call->function->id;
    if (filter->unwanted[id] || (filter->names_wanted_functions && !filter->wanted[id]))
        return false;
    if (filter->last && (position < filter->first || position > filter->last))
        return false;
    for (size_t i = 0; i < filter->threads.count; i++)
        if (filter->threads.items[i] == call->thread)
            return true;
    return filter->threads.count == 0;
}

static bool is_chosen_object(const struct filter *filter, struct handle handle)
{
    for (size_t i = 0; i < filter->objects.count; i++)
        if (filter->objects.items[i].number == handle.number &&
            filter->objects.items[i].kind == handle.kind)
            return true;
    return false;
}

static bool has_chosen_object(const struct filter *filter, const struct arg *arg)
{
    for (size_t i = 0; i < arg->handle_count; i++)
        if (is_chosen_object(filter, arg->handles[i].handle))
            return true;
    return is_chosen_object(filter, arg->handle);
}

bool filter_takes_end(const struct filter *filter, const struct call *call)
{
    bool never_returned = call->outcome == CALL_ABANDONED || call->outcome == CALL_UNFINISHED;
    if (filter->failures_only && !call_failed(call) && !never_returned)
        return false;
    if (filter->objects.count == 0)
        return true;
    for (unsigned i = 0; i < call->function->param_count; i++)
        if (has_chosen_object(filter, &call->args[i]))
            return true;
    return call->outcome == CALL_RETURNED && has_chosen_object(filter, &call->result);
}
