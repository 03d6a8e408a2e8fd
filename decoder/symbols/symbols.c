#include "decoder/symbols/symbols.h"

#include <stdlib.h>

#include "decoder/read/word_map.h"
#include "decoder/support/memory.h"
#include "decoder/symbols/debug_info.h"

struct module_symbols {
    struct debug_info *info;
    struct word_map numbers[ADDRESS_RETURN + 1]; /* from an address to its place in `found` */
};

struct symbols {
    const struct trace *trace;
    VECTOR(struct module_symbols) modules;
    struct word_map module_numbers;
    VECTOR(struct symbol *) found;
};

struct symbols *symbols_open(const struct trace *trace)
{
    struct symbols *symbols = allocate(1, sizeof *symbols);
    symbols->trace = trace;
    word_map_init(&symbols->module_numbers);
    return symbols;
}

void symbols_close(struct symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->found.count; i++) {
        free((void *)symbols->found.items[i]->function);
        free(symbols->found.items[i]);
    }
    for (size_t i = 0; i < symbols->modules.count; i++) {
        debug_info_close(symbols->modules.items[i].info);
        word_map_free(&symbols->modules.items[i].numbers[ADDRESS_EXACT]);
        word_map_free(&symbols->modules.items[i].numbers[ADDRESS_RETURN]);
    }
    free(symbols->found.items);
    free(symbols->modules.items);
    word_map_free(&symbols->module_numbers);
    free(symbols);
}

/* The NULL module has the addresses outside every other. */
static struct module_symbols *symbols_of(struct symbols *symbols, const struct module *module)
{
    uint64_t number = word_map_get(&symbols->module_numbers, (uintptr_t)module);
    if (number)
        return &symbols->modules.items[number - 1];
    struct module_symbols *added = VECTOR_PUSH(symbols->modules);
    added->info =
        module ? debug_info_open(module, trace_header(symbols->trace)->start_unix_ns) : NULL;
    word_map_init(&added->numbers[ADDRESS_EXACT]);
    word_map_init(&added->numbers[ADDRESS_RETURN]);
    word_map_set(&symbols->module_numbers, (uintptr_t)module, symbols->modules.count);
    return added;
}

const struct symbol *symbols_find(struct symbols *symbols, uint64_t address, enum address_kind kind)
{
    /* A call that never returns can be the last instruction of its function. */
    uint64_t step_back = kind == ADDRESS_RETURN && address > 0;
    const struct module *module = trace_find_module(symbols->trace, address - step_back);
    struct module_symbols *known = symbols_of(symbols, module);
    uint64_t number = word_map_get(&known->numbers[kind], address);
    if (number)
        return symbols->found.items[number - 1];

    struct symbol *symbol = allocate(1, sizeof *symbol);
    symbol->module = module;
    symbol->offset = module ? address - module->bias : address;
    if (known->info)
        debug_info_describe(known->info, symbol->offset - step_back, symbol);
    if (symbol->function)
        symbol->function_offset += step_back;
    *VECTOR_PUSH(symbols->found) = symbol;
    word_map_set(&known->numbers[kind], address, symbols->found.count);
    return symbol;
}
