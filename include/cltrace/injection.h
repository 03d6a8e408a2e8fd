/* The syntax of CLTRACE_INJECT, shared by the shim and `cltrace run`: a comma-separated list of
 * FUNC:error=CL_X[:when=N]. N counts that function's calls from 1, and N+ means from then on. */
#ifndef CLTRACE_INJECTION_H
#define CLTRACE_INJECTION_H

#include <stdlib.h>

#include "cltrace/api/api.h"
#include "cltrace/settings.h"

enum { MAX_INJECTIONS = 16, INJECTION_WORD_SIZE = 96 };

struct injection {
    const char *function;
    int32_t status;
    uint64_t first, last;
};

/* Copies the text up to the next ':', '=' or ',', and gives that separator. */
static inline char injection_take_word(const char **text, char word[INJECTION_WORD_SIZE])
{
    size_t length = strcspn(*text, ":=,"), kept = length < INJECTION_WORD_SIZE ? length : 0;
    memcpy(word, *text, kept);
    word[kept] = '\0';
    char separator = (*text)[length];
    *text += length + (separator != '\0');
    return separator;
}

static inline const char *injection_function(const char *word)
{
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (api_functions[id].origin != ORIGIN_CALLBACK && setting_is(word, api_functions[id].name))
            return api_functions[id].name;
    }
    return NULL;
}

/* 0 unless the word is an error's name or number. */
static inline int32_t injection_status(const char *word)
{
    static const struct {
        const char *name;
        int32_t value;
    } statuses[] = {
#define STATUS(name, value) {#name, value},
#include "cltrace/api/statuses.def"
#undef STATUS
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        if (setting_is(word, statuses[i].name))
            return statuses[i].value;
    }
    char *end;
    long long number = strtoll(word, &end, 10);
    return setting_is(end, "") && number < 0 && number >= INT32_MIN ? (int32_t)number : 0;
}

static inline bool injection_parse_when(const char *word, struct injection *injection)
{
    char *end;
    long long number = strtoll(word, &end, 10);
    injection->first = (uint64_t)number;
    injection->last = setting_is(end, "+") ? UINT64_MAX : injection->first;
    return number > 0 && (setting_is(end, "") || setting_is(end, "+"));
}

/* Gives NULL, or what was expected in place of the text. */
static inline const char *
injections_parse(const char *text, struct injection injections[MAX_INJECTIONS], size_t *count)
{
    static const char *const syntax = "FUNC:error=CL_X[:when=N]";
    char key[INJECTION_WORD_SIZE], word[INJECTION_WORD_SIZE];
    char separator = ',';
    for (*count = 0; separator == ','; ++*count) {
        if (*count == MAX_INJECTIONS)
            return "at most 16 rules";
        separator = injection_take_word(&text, word);
        struct injection *injection = &injections[*count];
        *injection = (struct injection){injection_function(word), 0, 1, UINT64_MAX};
        if (!injection->function)
            return "a function that `cltrace functions` lists, then :error=CL_X";
        while (separator == ':') {
            if (injection_take_word(&text, key) != '=')
                return syntax;
            separator = injection_take_word(&text, word);
            if (setting_is(key, "error")) {
                injection->status = injection_status(word);
                if (!injection->status)
                    return "an error such as CL_OUT_OF_RESOURCES after error=";
            } else if (!setting_is(key, "when")) {
                return syntax;
            } else if (!injection_parse_when(word, injection)) {
                return "N or N+, from 1, after when=";
            }
        }
        if (!injection->status || separator == '=')
            return syntax;
    }
    return NULL;
}

#endif
