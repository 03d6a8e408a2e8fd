/* The settings, as the environment had them when the process started. */
#ifndef SHIM_SETTINGS_H
#define SHIM_SETTINGS_H

#include "cltrace/settings.h"

struct settings {
    bool quiet;
    bool stacks;
    bool signals;
    bool queries;
    uint64_t max_size; /* 0 for none */
};

extern struct settings settings;

/* Copies the variables, before the program can change them. */
void settings_capture(void);
/* Fills `settings`. Left until the first call, so that only traced processes complain. */
void settings_parse(void);

/* NULL when unset or empty. */
const char *setting_text(enum setting setting);
bool setting_switch(enum setting setting, bool otherwise);
void setting_refuse(enum setting setting, const char *expected);

#endif
