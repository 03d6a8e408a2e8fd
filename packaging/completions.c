#include "packaging/parts.h"

static bool takes_path(const struct command_option *option)
{
    return option->argument &&
           (strstr(option->argument, "FILE") || strstr(option->argument, "DIR") ||
            strstr(option->argument, "TRACE"));
}

static bool takes_word(const struct command_option *option)
{
    return option->argument && !takes_path(option);
}

static bool is_switch(const struct command_option *option)
{
    return !option->argument;
}

void write_bash_commands(struct writer *out)
{
    write_text(out, "    commands='");
    for (const struct command *const *command = commands; *command; command++)
        write_format(out, "%s ", (*command)->name);
    write_text(out, "'\n");
}

static void write_bash_list(struct writer *out, const char *variable, const struct command *command,
                            bool (*belongs)(const struct command_option *option))
{
    write_format(out, "        %s=' ", variable);
    for (size_t i = 0; i < command->option_count; i++) {
        const struct command_option *option = &command->options[i];
        if (!belongs(option))
            continue;
        if (option->letter)
            write_format(out, "-%c ", option->letter);
        write_format(out, "--%s ", option->name);
    }
    write_text(out, "'\n");
}

void write_bash_cases(struct writer *out)
{
    for (const struct command *const *command = commands; *command; command++) {
        write_format(out, "    %s)\n", (*command)->name);
        write_bash_list(out, "switches", *command, is_switch);
        write_bash_list(out, "path_options", *command, takes_path);
        write_bash_list(out, "word_options", *command, takes_word);
        write_format(out, "        runs_program=%d\n        ;;\n", (*command)->runs_program);
    }
}

/* For the inside of single quotes, in a specification for _arguments. */
static void write_zsh_text(struct writer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            write_text(out, "'\\'");
        else if (strchr("[]:\\", *text))
            write_char(out, '\\');
        write_char(out, *text);
    }
}

void write_zsh_commands(struct writer *out)
{
    for (const struct command *const *command = commands; *command; command++) {
        write_format(out, "    '%s:", (*command)->name);
        write_zsh_text(out, (*command)->summary);
        write_text(out, "'\n");
    }
}

static void write_zsh_help_and_argument(struct writer *out, const struct command_option *option)
{
    write_char(out, '[');
    write_zsh_text(out, option->help);
    write_char(out, ']');
    if (option->argument) {
        write_char(out, ':');
        write_zsh_text(out, option->argument);
        write_text(out, takes_path(option) ? ":_files" : ": ");
    }
    write_text(out, "'\n");
}

static void write_zsh_option(struct writer *out, const struct command_option *option)
{
    if (option->letter) {
        write_format(out, "        '*-%c%s", option->letter, option->argument ? "+" : "");
        write_zsh_help_and_argument(out, option);
    }
    write_format(out, "        '*--%s%s", option->name, option->argument ? "=" : "");
    write_zsh_help_and_argument(out, option);
}

void write_zsh_cases(struct writer *out)
{
    for (const struct command *const *command = commands; *command; command++) {
        write_format(out, "%s)\n    arguments+=(\n", (*command)->name);
        for (size_t i = 0; i < (*command)->option_count; i++)
            write_zsh_option(out, &(*command)->options[i]);
        if ((*command)->runs_program)
            write_text(out, "        $program\n");
        else if ((*command)->max_operands)
            write_text(out, "        '*:file:_files'\n");
        write_text(out, "    )\n    ;;\n");
    }
}
