#include "cltrace/macros.h"
#include "packaging/parts.h"

/* Keeps roff from taking text for a request, or giving it typographic hyphens and quotes. */
static void write_roff(struct writer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            write_text(out, "\\&.");
        else if (*at == '-')
            write_text(out, "\\-");
        else if (*at == '\'')
            write_text(out, "\\(aq");
        else if (*at == '\\')
            write_text(out, "\\e");
        else if (*at == ' ' && at != text && at[-1] == '\n')
            write_text(out, ".br\n\\ ");
        else
            write_char(out, *at);
    }
}

static void write_in_font(struct writer *out, const char *before, char font, const char *text)
{
    write_format(out, "\\f%c", font);
    write_roff(out, before);
    write_roff(out, text);
    write_text(out, "\\fR");
}

static void write_line(struct writer *out, const char *text)
{
    write_roff(out, text);
    write_char(out, '\n');
}

void write_man_title(struct writer *out)
{
    write_text(out, ".TH CLTRACE 1 \"\" \"cltrace " CLTRACE_VERSION "\" \"User Commands\"\n");
}

static void write_option(struct writer *out, const struct command_option *option)
{
    write_text(out, ".TP\n");
    if (option->letter)
        write_format(out, "\\fB\\-%c\\fR, ", option->letter);
    write_in_font(out, "--", 'B', option->name);
    if (option->argument)
        write_in_font(out, " ", 'I', option->argument);
    write_char(out, '\n');
    write_line(out, option->help);
}

static void write_command(struct writer *out, const struct command *command)
{
    write_format(out, ".SS cltrace %s%s ", command->name,
                 command->option_count ? " [OPTION]..." : "");
    write_line(out, command->operands);
    write_roff(out, command->summary);
    write_text(out, ".\n");
    if (command->details)
        write_roff(out, command->details);
    for (size_t i = 0; i < command->option_count; i++)
        write_option(out, &command->options[i]);
}

void write_man_commands(struct writer *out)
{
    for (const struct command *const *command = commands; *command; command++)
        write_command(out, *command);
}

void write_man_settings(struct writer *out)
{
    static const struct {
        const char *variable, *value, *argument, *option, *help;
    } settings[] = {
#define SETTING(name, variable, option, letter, value, argument, help) \
    {variable "=", value, argument, option, help},
#include "cltrace/settings.def"
#undef SETTING
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        write_text(out, ".TP\n");
        write_in_font(out, settings[i].variable, 'B', settings[i].value ? settings[i].value : "");
        if (settings[i].argument)
            write_in_font(out, "", 'I', settings[i].argument);
        write_text(out, " (");
        write_in_font(out, "--", 'B', settings[i].option);
        write_text(out, ")\n");
        write_line(out, settings[i].help);
    }
}
