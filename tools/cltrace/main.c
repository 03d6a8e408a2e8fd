#include <string.h>

#include "decoder/support/nearest.h"
#include "tools/cltrace/command.h"
#include "tools/cltrace/help.h"

static const struct command *command_named(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int refuse_command(const char *word)
{
    struct nearest nearest = nearest_start(word, strlen(word));
    for (const struct command *const *command = commands; *command; command++)
        nearest_offer(&nearest, (*command)->name);
    nearest_offer(&nearest, "--help");
    nearest_offer(&nearest, "--version");
    if (strstr(word, ".cltrace"))
        complain("name a command first, as in 'cltrace diagnose %s'", word);
    else if (strchr(word, '/'))
        complain("name a command first, as in 'cltrace run %s'", word);
    else if (nearest.best)
        complain("unknown command '%s'; did you mean '%s'?", word, nearest.best);
    else
        complain("unknown command '%s'; 'cltrace --help' lists them", word);
    return STATUS_TROUBLE;
}

static int dispatch(int argc, char **argv, struct writer *out)
{
    const struct command *command = command_named(argv[0]);
    if (command)
        return run_command_line(command, argc, argv, out);
    if (strcmp(argv[0], "--version") == 0)
        write_text(out, "cltrace " CLTRACE_VERSION "\n");
    else if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        write_overview(out);
    else
        return refuse_command(argv[0]);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        struct writer *errors = writer_open(stderr);
        write_overview(errors);
        writer_close(errors);
        return STATUS_TROUBLE;
    }
    struct writer *out = writer_open(stdout);
    int status = dispatch(argc - 1, argv + 1, out);
    int error = writer_close(out);
    if (error) {
        complain("cannot write to standard output: %s", strerror(error));
        return STATUS_TROUBLE;
    }
    return status;
}
