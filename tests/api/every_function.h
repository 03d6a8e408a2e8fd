/* every_function calls the whole API and says what a trace of it must show. To be a second opinion
 * on the table, it never looks at a shape. It goes by each parameter's name and C type, which the
 * compiler checks against the Khronos headers. */
#ifndef TESTS_API_EVERY_FUNCTION_H
#define TESTS_API_EVERY_FUNCTION_H

#include <stdio.h>

#include "cltrace/api/api.h"

enum role {
    ROLE_SCALAR, /* opaque pointers too */
    ROLE_CALLBACK,
    ROLE_TEXT,
    ROLE_TEXTS,
    ROLE_BINARIES,
    ROLE_BYTES,
    ROLE_PROPERTIES,
    ROLE_ANSWER,
    ROLE_ONE,
    ROLE_ARRAY,
};

struct meaning {
    enum role role;
    const char *name;
    char type[64]; /* of the scalar, or of one element */
    size_t element_size;
    bool is_output;
    size_t fixed_count;
    int counter; /* the parameter that has the number of elements, or -1 */
};

/* conventions.c */
struct meaning meaning_of(const struct api_function *function, int position);
/* What a query's answer is, for the sample that query_sample chooses. */
const char *answer_type(const struct api_function *function, int position);
const struct sample *query_sample(enum api_group group);
/* These give -1, or GROUP_none, where there is none. */
int position_of(const struct api_function *function, const char *name);
int kind_of(const char *type);
enum api_group group_of(const char *type, const char *name);
bool is_count(const struct api_param *param);
bool is_pointer(const char *type);
/* Whether the name is in a list that spaces separate. */
bool is_one_of(const char *name, const char *list);

/* arguments.c */
struct property_sample {
    const char *type;
    uint64_t elements[8];
    const char *json;
};
const struct property_sample *property_sample(const char *type);
/* Fills in all but the callbacks. What the words point to lasts until the next use. */
void make_arguments(const struct api_function *function, void *platform, uint64_t *words);

/* expectations.c: each writes a member of a JSON object, and a comma. */
void expect_arguments(FILE *out, const struct api_function *function, const uint64_t *words,
                      bool outputs);
void expect_result(FILE *out, const struct api_function *function, uint64_t result);

#endif
