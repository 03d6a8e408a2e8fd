/* usage: fill_template TEMPLATE OUTPUT
 * Copies the template, and puts a generated part in place of each line that names one. */
#include <err.h>
#include <stdlib.h>

#include "cltrace/macros.h"
#include "packaging/parts.h"

static const struct {
    const char *marker;
    void (*write)(struct writer *out);
} parts[] = {
    {"@man_title@", write_man_title},       {"@man_commands@", write_man_commands},
    {"@man_settings@", write_man_settings}, {"@bash_commands@", write_bash_commands},
    {"@bash_cases@", write_bash_cases},     {"@zsh_commands@", write_zsh_commands},
    {"@zsh_cases@", write_zsh_cases},
};

static void fill_line(struct writer *out, const char *line)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strstr(line, parts[i].marker)) {
            parts[i].write(out);
            return;
        }
    }
    write_text(out, line);
}

static FILE *open_or_exit(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "expected TEMPLATE OUTPUT");
    FILE *template = open_or_exit(argv[1], "r");
    FILE *output = open_or_exit(argv[2], "w");
    struct writer *out = writer_open(output);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, template) > 0;)
        fill_line(out, line);
    free(line);
    fclose(template);
    if (writer_close(out) != 0 || fclose(output) != 0)
        err(EXIT_FAILURE, "%s", argv[2]);
    return 0;
}
