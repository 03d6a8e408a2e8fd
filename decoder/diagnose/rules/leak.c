/* leak: objects that the program never released, by the place that made them. */
#include <stdlib.h>

#include "decoder/api/names.h"
#include "decoder/diagnose/words.h"
#include "decoder/output/units.h"

/* Many programs leave a few objects for the exit to clean up. So many from one place are a leak,
 * and ten times as many are one even in a run that was cut short. */
enum { MANY_OBJECTS = 100, SITES_SHOWN = 8 };

struct leak_site {
    const struct object *first;
    uint64_t count, bytes;
};

typedef VECTOR(struct leak_site) leak_sites;

static int largest_first(const void *first, const void *second)
{
    const struct leak_site *a = first, *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->first->created.index < b->first->created.index ? -1 : 1;
}

static leak_sites gather_sites(const struct objects *objects)
{
    leak_sites sites = {0};
    struct word_map positions;
    word_map_init(&positions);
    for (size_t i = 0; i < objects->all.count; i++) {
        const struct object *object = objects->all.items[i];
        if (!object->references)
            continue;
        /* Foreign function interfaces call every function from one place. */
        uint64_t key = object->created.site * (FN_COUNT + 1) + object->created.function->id;
        if (!sites.count || !word_map_get(&positions, key)) {
            *VECTOR_PUSH(sites) = (struct leak_site){.first = object};
            word_map_set(&positions, key, sites.count);
        }
        struct leak_site *site = &sites.items[word_map_get(&positions, key) - 1];
        site->count++;
        site->bytes += object->handle.kind == KIND_mem ? object->mem.size : 0;
        if (object->created.index < site->first->created.index)
            site->first = object;
    }
    word_map_free(&positions);
    if (sites.count)
        qsort(sites.items, sites.count, sizeof *sites.items, largest_first);
    return sites;
}

static const char *words_leaked(struct diagnosis *diagnosis, const struct leak_site *site)
{
    enum handle_kind kind = site->first->handle.kind;
    const char *objects = WORDS(diagnosis, write_count, site->count,
                                kind == KIND_mem ? "memory object" : handle_kind_name(kind));
    return WORDS_FORMAT(
        diagnosis, "%s%s from %s", objects,
        site->bytes ? WORDS_FORMAT(diagnosis, " (%s)", WORDS(diagnosis, write_size, site->bytes, 0))
                    : "",
        site->first->created.function->name);
}

static void report_many(struct diagnosis *diagnosis, const struct leak_site *site)
{
    const struct object *first = site->first;
    struct finding *finding = REPORT(diagnosis, leak, SEVERITY_WARNING, "%s were never released.",
                                     words_leaked(diagnosis, site));
    finding->count = site->count;
    finding_add_call(finding, first->created.index);
    finding_evidence(finding, "All were made at %s; the first is %s, in call %" PRIu64 ".",
                     words_site(diagnosis, first->created.site),
                     words_handle(diagnosis, first->handle), first->created.index);
    if (first->retains)
        finding_evidence(finding, "It was also retained by %s.",
                         words_mark_and_site(diagnosis, first->retained));
    finding_fix(finding, "%s",
                first->handle.kind == KIND_event
                    ? "Call clReleaseEvent on each, or pass NULL where the event is not needed."
                    : "Release each when it is no longer needed, or make one and reuse it.");
}

static void report_few(struct diagnosis *diagnosis, const struct leak_site *sites, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sites[i].count;
    struct finding *finding = REPORT(
        diagnosis, leak, SEVERITY_NOTE, "The program exited without releasing %s%s.",
        words_leaked(diagnosis, sites),
        count == 1
            ? ""
            : WORDS_FORMAT(diagnosis, " and %s",
                           WORDS(diagnosis, write_count, total - sites->count, "other object")));
    finding->count = total;
    for (size_t i = 0; i < count && i < SITES_SHOWN; i++) {
        finding_add_call(finding, sites[i].first->created.index);
        finding_evidence(finding, "%s at %s", words_leaked(diagnosis, &sites[i]),
                         words_site(diagnosis, sites[i].first->created.site));
    }
    finding_fix(finding, "This is harmless at exit. Release them if this code can run many times.");
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    (void)memory;
    if (trace_is_incomplete(diagnosis->state.trace))
        return;
    bool is_clean = ended_cleanly(diagnosis) && !diagnosis->end_is_explained;
    leak_sites sites = gather_sites(&diagnosis->state.objects);
    size_t i = 0;
    for (; i < sites.count && sites.items[i].count >= (is_clean ? 1U : 10U) * MANY_OBJECTS; i++)
        report_many(diagnosis, &sites.items[i]);
    if (is_clean && i < sites.count)
        report_few(diagnosis, sites.items + i, sites.count - i);
    free(sites.items);
}

const struct rule leak_rule = {.conclude = conclude};
