/* A run's kernel sources, each once, with the options and logs of their builds. */
#ifndef DECODER_PAGE_SOURCES_H
#define DECODER_PAGE_SOURCES_H

#include "decoder/output/json.h"
#include "decoder/read/trace.h"
#include "decoder/read/word_map.h"
#include "decoder/support/memory.h"

struct page_sources {
    VECTOR(struct page_source) list;
    struct word_map by_hash, by_program; /* positions in the list, plus 1 */
    size_t size;
    uint64_t omitted; /* programs whose source found no room */
};

void page_sources_open(struct page_sources *sources);
void page_sources_close(struct page_sources *sources);
void page_sources_observe(struct page_sources *sources, const struct event *event);
/* Members of the open object. */
void json_page_sources(struct json *json, const struct page_sources *sources);

#endif
