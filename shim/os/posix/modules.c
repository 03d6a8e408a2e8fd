#include "shim/os/posix/modules.h"

#include <stdlib.h>
#include <unistd.h>

#include "cltrace/hash.h"
#include "shim/os/posix/linker.h"
#include "shim/record/note.h"
#include "shim/session.h"

enum { MAX_MODULES = 4096, LONGEST_WAIT_NS = 1000000000 };

static atomic_int readers, forks;
static _Thread_local bool is_forking __attribute__((tls_model("initial-exec")));

/* Guarded by the lock that dl_iterate_phdr holds. */
static struct {
    uint32_t generation;
    unsigned long long loads;
    size_t count;
    struct noted {
        struct address_range range;
        uint64_t name_hash;
    } modules[MAX_MODULES];
    char path[OS_PATH_SIZE];
} known;

static bool remember(struct noted module)
{
    for (size_t i = 0; i < known.count; i++) {
        const struct noted *old = &known.modules[i];
        if (old->range.start == module.range.start && old->name_hash == module.name_hash)
            return false;
        if (old->range.start < module.range.end && module.range.start < old->range.end)
            known.modules[i--] = known.modules[--known.count];
    }
    if (known.count < MAX_MODULES)
        known.modules[known.count++] = module;
    return true;
}

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static struct field build_id(const struct dl_phdr_info *module)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        const char *notes = (const char *)(module->dlpi_addr + segment->p_vaddr);
        size_t alignment = segment->p_align == 8 ? 8 : 4;
        if (segment->p_type != PT_NOTE || !os_is_readable((uintptr_t)notes))
            continue;
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
            size_t description = round_up(at + sizeof *note + note->n_namesz, alignment);
            at = round_up(description + note->n_descsz, alignment);
            if (at <= segment->p_memsz && note->n_type == NT_GNU_BUILD_ID &&
                note->n_namesz == sizeof ELF_NOTE_GNU &&
                memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
                return field_bytes(notes + description, note->n_descsz);
        }
    }
    return field_text(NULL);
}

static const char *full_path(const char *name)
{
    if (name[0] == '/')
        return name;
    return realpath(*name ? name : "/proc/self/exe", known.path) ? known.path : name;
}

static int note_if_new(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct address_range range = elf_range(module);
    const char *name = module->dlpi_name;
    if (remember((struct noted){range, trace_hash(name, strlen(name))}))
        NOTE_WRITE(module, [FIELD_module_path] = field_text(full_path(name)),
                   [FIELD_module_start] = field_number(range.start),
                   [FIELD_module_end] = field_number(range.end),
                   [FIELD_module_bias] = field_number(module->dlpi_addr),
                   [FIELD_module_build_id] = build_id(module),
                   [FIELD_module_is_tracer] = field_number(range_holds(range, (uintptr_t)&known)));
    return 0;
}

/* Called with the lock held, which is recursive. */
static void note_new_modules(void *unused)
{
    dl_iterate_phdr(note_if_new, unused);
}

static int refresh_if_changed(struct dl_phdr_info *first, size_t size, void *unused)
{
    (void)size;
    static _Alignas(16) char stack[OS_ASIDE_STACK_SIZE];
    if (known.generation != session.generation)
        known.loads = known.count = 0;
    if (known.loads != first->dlpi_adds) {
        known.generation = session.generation;
        known.loads = first->dlpi_adds;
        os_run_aside(note_new_modules, unused, stack + sizeof stack);
    }
    return 1;
}

/* Bounded, since the other side may be waiting for this thread, or be this thread in a handler. */
static bool wait_for_none(const atomic_int *count)
{
    const uint64_t give_up_at = os_monotonic_ns() + LONGEST_WAIT_NS;
    while (*count > 0 && os_monotonic_ns() < give_up_at)
        os_yield();
    return *count <= 0;
}

struct tour {
    module_visitor *visit;
    void *argument;
    int result;
};

static void make_tour(void *argument)
{
    struct tour *tour = argument;
    readers++;
    for (bool is_patient = !is_forking; is_patient && forks;) {
        readers--;
        is_patient = wait_for_none(&forks);
        readers++;
    }
    tour->result = dl_iterate_phdr(tour->visit, tour->argument);
    readers--;
}

int modules_visit(module_visitor *visit, void *argument)
{
    struct tour tour = {visit, argument, 0};
    /* A signal handler could otherwise find the lock half taken, or jump out and leave it held. */
    os_run_aside(make_tour, &tour, NULL);
    return tour.result;
}

void modules_refresh(void)
{
    if (!forks)
        modules_visit(refresh_if_changed, NULL);
}

void modules_before_fork(void)
{
    is_forking = true;
    forks++;
    wait_for_none(&readers);
}

void modules_after_fork_in_parent(void)
{
    forks--;
    is_forking = false;
}

void modules_after_fork_in_child(void)
{
    forks = readers = 0;
    is_forking = false;
}
