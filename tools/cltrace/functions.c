#include "cltrace/api/api.h"
#include "tools/cltrace/command.h"

static int list_functions(const struct invocation *invocation)
{
    for (size_t i = 0; i < FN_COUNT; i++) {
        const struct api_function *function = &api_functions[i];
        if (function->origin != ORIGIN_CALLBACK && !function->before_version)
            write_format(invocation->out, "%s\n", function->name);
    }
    return 0;
}

const struct command functions_command = {
    .name = "functions",
    .operands = "",
    .summary = "List the functions that are traced",
    .run = list_functions,
};
