/* `cltrace report`: the page in web/, with the traces' data inside it. */
#ifndef DECODER_PAGE_PAGE_H
#define DECODER_PAGE_PAGE_H

#include "decoder/output/writer.h"

enum { PAGE_MOST_CALLS = 1200000 };

struct page_request {
    char *const *paths;
    size_t path_count;
    const char *against; /* compared with the first trace; or NULL */
    size_t limit;        /* on the listed calls, shared among the traces by their lengths */
};

/* False, having said why, if a trace cannot be read. */
bool write_page(struct writer *out, const struct page_request *request);

#endif
