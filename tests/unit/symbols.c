/* The test's own program is the module that is looked into. */
#include "decoder/symbols/symbols.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/unit/support/reading.h"
#include "tests/unit/support/trace_builder.h"
#include "tests/unit/support/unit.h"

int landmark(int value) __asm__("_ZN6driver8landmarkEi");

int landmark(int value)
{
    return value * 3;
}

static int describe_program(struct dl_phdr_info *program, size_t size, void *data)
{
    (void)size;
    struct module *module = data;
    module->start = module->bias = program->dlpi_addr;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        uintptr_t start = program->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD)
            module->end = start + segment->p_memsz;
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)start;
        if (segment->p_type == PT_NOTE && note->n_type == NT_GNU_BUILD_ID) {
            module->build_id = (const uint8_t *)(note + 1) + note->n_namesz;
            module->build_id_size = note->n_descsz;
        }
    }
    return 1;
}

static struct module own_module(void)
{
    struct module module = {.path = "/proc/self/exe"};
    dl_iterate_phdr(describe_program, &module);
    assert_non_null(module.build_id);
    return module;
}

static struct trace *read_trace_with(struct module module)
{
    struct test_trace *built = begin_trace(TRACE_FILE, NULL);
    put_note(begin_stream(built, 1), NOTE_module,
             ITEMS(TEXT(module.path), NUMBER(module.start), NUMBER(module.end), NUMBER(module.bias),
                   {.bytes = module.build_id, .size = module.build_id_size}));
    end_trace(built);
    struct trace *trace = open_test_trace();
    assert_string_equal(outline(trace), "note:module");
    return trace;
}

static void assert_gives_only_an_offset(struct module module)
{
    struct trace *trace = read_trace_with(module);
    struct symbols *symbols = symbols_open(trace);
    const struct symbol *symbol = symbols_find(symbols, (uintptr_t)landmark, ADDRESS_EXACT);
    assert_int_equal(symbol->offset, (uintptr_t)landmark - module.bias);
    assert_true(symbol->module && !symbol->function && !symbol->file);
    symbols_close(symbols);
    trace_close(trace);
}

static void an_address_gets_its_function_and_a_return_address_its_callers(void **state)
{
    (void)state;
    struct trace *trace = read_trace_with(own_module());
    struct symbols *symbols = symbols_open(trace);
    const struct symbol *symbol = symbols_find(symbols, (uintptr_t)landmark, ADDRESS_EXACT);
    assert_string_equal(symbol->function, "driver::landmark(int)");
    assert_ptr_equal(symbol, symbols_find(symbols, (uintptr_t)landmark, ADDRESS_EXACT));
    assert_non_null(strstr(symbol->file, "symbols.c"));
    assert_in_range(symbol->line, 1, 30);

    symbol = symbols_find(symbols, (uintptr_t)landmark, ADDRESS_RETURN);
    assert_true(!symbol->function || !strstr(symbol->function, "landmark"));
    assert_int_equal(
        symbols_find(symbols, (uintptr_t)landmark + 1, ADDRESS_RETURN)->function_offset, 1);
    assert_null(symbols_find(symbols, 1, ADDRESS_EXACT)->module);
    symbols_close(symbols);
    trace_close(trace);
}

static void another_build_is_not_used(void **state)
{
    (void)state;
    struct module module = own_module();
    module.build_id++;
    assert_gives_only_an_offset(module);
    module.build_id_size = 0;
    assert_gives_only_an_offset(module);
}

static void a_path_to_a_fifo_does_not_block(void **state)
{
    (void)state;
    struct module module = own_module();
    module.path = "fifo";
    assert_int_equal(mkfifo(module.path, 0600), 0);
    assert_gives_only_an_offset(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_gets_its_function_and_a_return_address_its_callers),
        cmocka_unit_test(another_build_is_not_used),
        cmocka_unit_test(a_path_to_a_fifo_does_not_block),
    };
    return RUN_TESTS(tests);
}
