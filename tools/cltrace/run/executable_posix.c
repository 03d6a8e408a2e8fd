#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "decoder/support/memory.h"
#include "tools/cltrace/run/executable.h"

enum { LONGEST_FIRST_LINE = 256 };

static char *text_copy(const char *text)
{
    return text ? duplicate(text, strlen(text)) : NULL;
}

static bool is_runnable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *executable_locate(const char *name)
{
    if (strchr(name, '/'))
        return is_runnable(name) ? text_copy(name) : NULL;
    const char *folders = getenv("PATH");
    for (const char *next = folders ? folders : "/bin:/usr/bin";; next++) {
        int length = (int)strcspn(next, ":");
        char *path = format_text("%.*s%s%s", length, next, length ? "/" : "", name);
        if (is_runnable(path))
            return path;
        free(path);
        next += length;
        if (!*next)
            return NULL;
    }
}

static bool is_privileged(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
            ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
            (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0));
}

/* A carriage return is not a blank to the kernel, so it stays in the interpreter's name. */
static void read_script(struct executable *executable, int file)
{
    static const char blanks[] = " \t";
    char line[LONGEST_FIRST_LINE + 1] = {0};
    char *rest = NULL;
    if (pread(file, line, LONGEST_FIRST_LINE, 0) < 0 || strncmp(line, "#!", 2) != 0)
        return;
    line[strcspn(line, "\n")] = '\0';
    const char *word = strtok_r(line + 2, blanks, &rest);
    if (!word)
        return;
    executable->kind = EXECUTABLE_SCRIPT;
    executable->interpreter = text_copy(word);
    if (strcmp(basename(word), "env") != 0)
        return;
    do
        word = strtok_r(NULL, blanks, &rest);
    while (word && (*word == '-' || strchr(word, '=')));
    executable->env_command = text_copy(word);
}

static char *dynamic_linker(Elf *elf)
{
    size_t size = 0;
    const char *image = elf_rawfile(elf, &size);
    GElf_Phdr segment;
    for (int i = 0; image && gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset)
            return duplicate(image + segment.p_offset, (size_t)segment.p_filesz);
    return NULL;
}

static bool read_elf(struct executable *executable, int file)
{
    GElf_Ehdr header;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    bool is_elf = gelf_getehdr(elf, &header) != NULL;
    if (is_elf) {
        executable->kind = EXECUTABLE_ELF;
        executable->bits = gelf_getclass(elf) == ELFCLASS64 ? 64 : 32;
        executable->machine = header.e_machine;
        executable->interpreter = dynamic_linker(elf);
    }
    elf_end(elf);
    return is_elf;
}

struct executable executable_find(const char *name)
{
    struct executable executable = {0};
    char *path = executable_locate(name);
    if (!path)
        return executable;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (!read_elf(&executable, file))
            read_script(&executable, file);
        close(file);
    }
    executable.privileged = executable.kind != EXECUTABLE_SCRIPT && is_privileged(path);
    free(path);
    return executable;
}

void executable_free(struct executable *executable)
{
    free(executable->interpreter);
    free(executable->env_command);
}
