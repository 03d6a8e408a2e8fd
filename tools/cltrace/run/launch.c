#include "tools/cltrace/run/launch.h"

#include <stdlib.h>
#include <string.h>

void launch_set(struct launch *launch, const char *name, const char *value)
{
    *VECTOR_PUSH(launch->variables) = format_text("%s=%s", name, value);
}

void launch_prepend(struct launch *launch, const char *name, const char *item)
{
    const char *rest = launch_get(launch, name);
    char *list = format_text("%s%s%s", item, rest ? ":" : "", rest ? rest : "");
    launch_set(launch, name, list);
    free(list);
}

const char *launch_get(const struct launch *launch, const char *name)
{
    const char *value = getenv(name);
    size_t length = strlen(name);
    for (size_t i = 0; i < launch->variables.count; i++) {
        const char *variable = launch->variables.items[i];
        if (strncmp(variable, name, length) == 0 && variable[length] == '=')
            value = variable + length + 1;
    }
    return value && *value ? value : NULL;
}

void launch_free(struct launch *launch)
{
    for (size_t i = 0; i < launch->variables.count; i++)
        free(launch->variables.items[i]);
    free(launch->variables.items);
}
