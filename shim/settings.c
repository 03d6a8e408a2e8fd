#include "shim/settings.h"

#include "shim/os/os.h"

struct settings settings;

static const char *const variables[SETTING_COUNT] = {
#define SETTING(name, variable, ...) variable,
#include "cltrace/settings.def"
#undef SETTING
};

static const char *texts[SETTING_COUNT];

void settings_capture(void)
{
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const char *text = os_variable(variables[i]);
        if (!text || setting_is(text, ""))
            continue;
        /* Programs that set their process title write over the environment. */
        size_t size = strlen(text) + 1;
        char *copy = os_allocate(size);
        texts[i] = copy ? memcpy(copy, text, size) : text;
    }
}

const char *setting_text(enum setting setting)
{
    return texts[setting];
}

void setting_refuse(enum setting setting, const char *expected)
{
    os_message("ignoring %s=%s: expected %s", variables[setting], texts[setting], expected);
}

bool setting_switch(enum setting setting, bool otherwise)
{
    bool on = otherwise;
    if (texts[setting] && !setting_parse_switch(texts[setting], &on))
        setting_refuse(setting, "0 or 1");
    return on;
}

void settings_parse(void)
{
    settings.quiet = setting_switch(SETTING_quiet, false);
    settings.stacks = setting_switch(SETTING_stacks, false);
    settings.signals = setting_switch(SETTING_signals, true);
    settings.queries = setting_switch(SETTING_queries, true);

    const char *size = texts[SETTING_max_size];
    if (size && (!setting_parse_size(size, &settings.max_size) ||
                 settings.max_size < SETTING_SMALLEST_MAX_SIZE)) {
        setting_refuse(SETTING_max_size, "a whole size of 1M or more, such as 50M");
        settings.max_size = 0;
    }
}
