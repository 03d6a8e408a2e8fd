#include "tools/cltrace/seconds.h"

#include <ctype.h>
#include <stdlib.h>

static const double longest_ms = 1e12;

/* 0 for what is no unit. */
static double unit_ms(const char *unit)
{
    unit += strspn(unit, " ");
    if (unit[0] && unit[1])
        return 0;
    int letter = tolower((unsigned char)*unit);
    return letter == 'h' ? 3600e3 : letter == 'm' ? 60e3 : letter == 's' || !letter ? 1e3 : 0;
}

bool option_seconds(const struct invocation *invocation, size_t position, uint64_t *ms)
{
    const char *text = option_value(invocation, position);
    if (!text)
        return true;
    char *unit = NULL;
    double value = strtod(text, &unit);
    value *= unit_ms(unit);
    if (value >= 1 && value <= longest_ms) {
        *ms = (uint64_t)value;
        return true;
    }
    usage_error(invocation->command, "--%s needs seconds above 0, such as 10 or 0.5, not '%s'",
                invocation->command->options[position].name, text);
    return false;
}
