/* The settings' names and syntax, so that `cltrace run` refuses what the shim would ignore. */
#ifndef CLTRACE_SETTINGS_H
#define CLTRACE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

enum setting {
#define SETTING(name, ...) SETTING_##name,
#include "cltrace/settings.def"
#undef SETTING
    SETTING_COUNT
};

/* Set by `cltrace run` to the run's id, in hexadecimal. Not for users. */
#define RUN_ID_VARIABLE "CLTRACE_RUN_ID"
/* On Windows, the OpenCL.dll that calls go on to. */
#define REAL_LIBRARY_VARIABLE "CLTRACE_OPENCL"

#define SETTING_BLANKS " \t\r\n"
enum { SETTING_SMALLEST_MAX_SIZE = 1 << 20 };

/* Compares without regard to letter case or surrounding blanks. */
static inline bool setting_is(const char *text, const char *word)
{
    size_t length = strlen(word);
    text += strspn(text, SETTING_BLANKS);
    return strncasecmp(text, word, length) == 0 &&
           text[length + strspn(text + length, SETTING_BLANKS)] == '\0';
}

static inline bool setting_parse_switch(const char *text, bool *on)
{
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (setting_is(text, words[i])) {
            *on = i % 2;
            return true;
        }
    }
    return false;
}

/* A whole number of bytes with an optional binary unit: 1048576, 50M, "2 GiB". */
static inline bool setting_parse_size(const char *text, uint64_t *size)
{
    static const char *const units[][3] = {
        {"", "b", "bytes"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    uint64_t number = 0;
    text += strspn(text, SETTING_BLANKS);
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 18)
        return false;
    for (size_t i = 0; i < digits; i++)
        number = number * 10 + (uint64_t)(text[i] - '0');
    for (unsigned power = 0; power < sizeof units / sizeof *units; power++) {
        for (size_t i = 0; i < sizeof *units / sizeof **units; i++) {
            if (setting_is(text + digits, units[power][i])) {
                *size = number << (10 * power);
                return *size >> (10 * power) == number;
            }
        }
    }
    return false;
}

#endif
