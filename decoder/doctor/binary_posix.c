#include <gelf.h>
#include <unistd.h>

#include "decoder/api/names.h"
#include "decoder/doctor/places.h"
#include "decoder/read/file.h"

/* The linker puts this program's own header here. */
extern const GElf_Ehdr own_header __asm__("__ehdr_start");

static void read_symbols(struct binary *binary, Elf *elf, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        const struct api_function *function =
            name && name[0] == 'c' && name[1] == 'l' ? function_named(name) : NULL;
        if (function && symbol.st_shndx != SHN_UNDEF)
            binary->exports[function->id] = true;
        else if (function && GELF_ST_BIND(symbol.st_info) != STB_WEAK)
            binary->imports[function->id] = true;
    }
}

static void read_elf(struct binary *binary, Elf *elf)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return;
    binary->bits = gelf_getclass(elf) == ELFCLASS64 ? 64 : 32;
    binary->is_foreign =
        binary->bits != 8 * sizeof(void *) || header.e_machine != own_header.e_machine;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr about;
        if (gelf_getshdr(section, &about) && about.sh_type == SHT_DYNSYM)
            read_symbols(binary, elf, section, about.sh_link);
    }
}

void binary_read(struct binary *binary, const char *path)
{
    const char *reason = NULL;
    int file = file_open_regular(path, &reason);
    if (file < 0)
        return;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    read_elf(binary, elf);
    elf_end(elf);
    close(file);
}
