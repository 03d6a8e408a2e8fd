#include "decoder/replay/reproducer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "decoder/output/value_text.h"
#include "decoder/replay/c_source.h"
#include "decoder/replay/fp_state.h"
#include "decoder/support/folder.h"

enum { STEPS_A_FUNCTION = 40, USUAL_VERSION = 300 };

#define SIGNATURE "Written by cltrace repro."

static const char makefile[] = "# " SIGNATURE "\n"
                               "CFLAGS = -g -Wall -Wextra\n"
                               "LDLIBS = -lOpenCL\n"
                               "\n"
                               "repro: repro.c\n"
                               "\t$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ repro.c $(LDLIBS)\n";

/* Without stars, question marks and backslashes, nothing can end or extend a comment. */
static void write_comment_text(struct writer *out, char *text)
{
    for (const char *next = text; *next; next++) {
        bool is_safe = *next >= ' ' && *next <= '~' && !strchr("*?\\", *next);
        if (*next == '\n')
            write_text(out, "\n * ");
        else
            write_bytes(out, is_safe ? next : "_", 1);
    }
    free(text);
}

static void write_what_went_wrong(struct writer *out, const struct plan *plan,
                                  const step_list *steps)
{
    const struct plan_step *error = &plan->steps.items[plan_first_error(plan, steps)];
    if (plan->failure.kind != FAILURE_NONE) {
        write_text(out, "The recorded run ended with ");
        write_failure(out, &plan->failure);
        write_text(out, ".\n");
    } else if (error->status) {
        write_format(out, "In the recorded run call %" PRIu64 ", %s, failed with ", error->call,
                     api_functions[error->function].name);
        write_status(out, error->status);
        write_text(out, ".\n");
    }
}

/* On its reader's machine, the same place in a list may hold another driver. */
static void write_origin(struct writer *out, struct c_source *source)
{
    const struct origin *origin = &source->plan->origin;
    for (uint32_t id = 1; id < source->plan->variables.count; id++) {
        const struct variable *variable = &source->plan->variables.items[id];
        struct handle handle = {.kind = variable->of, .number = variable->number};
        bool is_named_handle = source->is_named[id] && variable->kind == VARIABLE_HANDLE;
        const char *name = is_named_handle ? origin_answer(origin, handle, ANSWER_NAME) : NULL;
        if (!name)
            continue;
        const char *driver = origin_answer(origin, handle, ANSWER_DRIVER_VERSION);
        c_write_variable(out, source, id);
        write_format(out, " was %s%s%s.\n", name, driver ? ", driver " : "", driver ? driver : "");
    }
    for (size_t i = 0; i < origin->settings.count; i++)
        write_format(out, "The environment had %s\n", origin->settings.items[i]);
}

static void write_introduction(struct writer *out, struct c_source *source, const step_list *steps)
{
    const struct plan *plan = source->plan;
    struct writer *text = writer_open_memory();
    write_text(text, SIGNATURE " Calls have their numbers in the trace.\n");
    write_what_went_wrong(text, plan, steps);
    write_origin(text, source);
    write_limitations(text, plan, "Note: ");
    write_text(text, "It exits with 1 if a status or some data differs from the trace.");
    write_text(out, "/* ");
    write_comment_text(out, writer_close_to_text(text));
    write_text(out, " */\n");
}

static void write_includes(struct writer *out, const struct c_source *source)
{
    write_format(out, "#define CL_TARGET_OPENCL_VERSION %u\n", source->version);
    if (source->uses_removed_function)
        write_text(out, "#define CL_USE_DEPRECATED_OPENCL_1_0_APIS\n");
    write_text(out, "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n"
                    "#include <CL/cl_ext.h>\n"
                    "#include <stdint.h>\n"
                    "#include <stdio.h>\n"
                    "#include <stdlib.h>\n"
                    "#include <string.h>\n\n");
    for (size_t i = 0; i < source->constants.count; i++) {
        const struct c_constant *constant = &source->constants.items[i];
        write_format(out, "#ifndef %s\n#define %s ", constant->name, constant->name);
        if (constant->value < 0)
            write_format(out, "(%" PRId64 ")", constant->value);
        else
            write_hex(out, (uint64_t)constant->value, 1);
        write_text(out, i + 1 < source->constants.count ? "\n#endif\n" : "\n#endif\n\n");
    }
}

static void write_variables(struct writer *out, struct c_source *source)
{
    bool any = false;
    for (uint32_t id = 1; id < source->plan->variables.count; id++) {
        if (!source->is_named[id])
            continue;
        write_text(out, "static ");
        c_write_variable_type(out, &source->plan->variables.items[id]);
        c_write_variable(out, source, id);
        write_text(out, ";\n");
        any = true;
    }
    if (any)
        write_char(out, '\n');
}

/* Returns what main is to do. A long list becomes functions, which go to `out`. */
static char *write_parts(struct writer *out, struct c_source *source, const step_list *steps)
{
    struct writer *calls = writer_open_memory();
    bool is_divided = steps->count > STEPS_A_FUNCTION;
    for (size_t start = 0; start < steps->count; start += STEPS_A_FUNCTION) {
        size_t part = start / STEPS_A_FUNCTION + 1;
        if (is_divided) {
            write_format(out, "static void part%zu(void)\n{\n", part);
            write_format(calls, "    part%zu();\n", part);
        }
        for (size_t i = start; i < steps->count && i < start + STEPS_A_FUNCTION; i++)
            c_write_step(is_divided ? out : calls, source,
                         &source->plan->steps.items[steps->items[i]]);
        if (is_divided)
            write_text(out, "}\n\n");
    }
    return writer_close_to_text(calls);
}

static void write_program(struct writer *out, struct c_source *source, const step_list *steps)
{
    struct writer *functions = writer_open_memory();
    char *body = write_parts(functions, source, steps);
    char *parts = writer_close_to_text(functions);
    write_introduction(out, source, steps);
    write_includes(out, source);
    c_write_helpers(out, source);
    write_variables(out, source);
    write_text(out, parts);
    if (source->uses[HELPER_OPEN])
        write_text(out,
                   "int main(int argc, char **argv)\n{\n    own_path = argc ? argv[0] : \"\";\n");
    else
        write_text(out, "int main(void)\n{\n");
    write_text(out, body);
    write_format(out, "    return %s;\n}\n",
                 source->uses[HELPER_DIFFERENCES] ? "differences != 0" : "0");
    free(parts);
    free(body);
}

static void write_piece(void *out, const uint8_t *bytes, size_t size)
{
    write_bytes(out, bytes, size);
}

static bool save(const struct plan *plan, const char *folder, const struct c_file *contents)
{
    char *path = format_text("%s/%s", folder, contents->name);
    FILE *file = fopen(path, "wb");
    int error = file ? 0 : errno;
    bool is_whole = true;
    if (file) {
        struct writer *out = writer_open(file);
        if (contents->bytes)
            write_bytes(out, contents->bytes, (size_t)contents->size);
        else
            is_whole =
                trace_read_blob(plan->trace, contents->hash, contents->size, write_piece, out);
        error = writer_close(out);
        if (fclose(file) != 0 && !error)
            error = errno;
    }
    if (error)
        complain("%s: cannot write it: %s", path, strerror(error));
    else if (!is_whole)
        complain("%s: the data for %s is damaged; record it again", trace_path(plan->trace), path);
    free(path);
    return !error && is_whole;
}

static bool save_text(const struct plan *plan, const char *folder, const char *name,
                      const char *text)
{
    return save(plan, folder,
                &(struct c_file){
                    .name = (char *)name, .bytes = (const uint8_t *)text, .size = strlen(text)});
}

static FILE *open_in(const char *folder, const char *name)
{
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    free(path);
    return file;
}

static bool refuse_to_replace(const char *folder, const char *name)
{
    complain("%s/%s would be replaced; name a new folder with -o", folder, name);
    return false;
}

static bool is_vacant(const char *folder, const char *name)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return true;
    fclose(file);
    return refuse_to_replace(folder, name);
}

bool reproducer_may_use(const char *folder)
{
    /* Numbered files are written from 1 on, and only after a signed one. */
    static const char *const names[] = {"Makefile", "repro.c", "kernels1.cl", "data1.bin"};
    enum { SIGNED_NAMES = 2 };
    bool is_reproducer = false;
    for (size_t i = 0; i < COUNT_OF(names) && (i < SIGNED_NAMES || !is_reproducer); i++) {
        FILE *file = open_in(folder, names[i]);
        if (!file)
            continue;
        char line[64] = "";
        is_reproducer = fgets(line, sizeof line, file) && strstr(line, SIGNATURE);
        fclose(file);
        if (!is_reproducer)
            return refuse_to_replace(folder, names[i]);
    }
    return true;
}

/* What an earlier, longer reproducer left would be sent along with this one. */
static void remove_numbered(const char *folder, const char *stem, const char *extension)
{
    bool was_there = true;
    for (unsigned number = 1; was_there; number++) {
        char *path = format_text("%s/%s%u.%s", folder, stem, number, extension);
        was_there = remove(path) == 0;
        free(path);
    }
}

bool reproducer_write(const struct plan *plan, const step_list *steps, const char *folder)
{
    if (!folder_create(folder))
        return false;
    remove_numbered(folder, "kernels", "cl");
    remove_numbered(folder, "data", "bin");
    struct c_source source = {.plan = plan,
                              .version = USUAL_VERSION,
                              .is_named = allocate(plan->variables.count, sizeof(bool)),
                              .fp = fp_state_at_start(trace_header(plan->trace)->arch)};
    word_map_init(&source.file_numbers);
    struct writer *out = writer_open_memory();
    write_program(out, &source, steps);
    char *program = writer_close_to_text(out);
    bool saved = save_text(plan, folder, "Makefile", makefile) &&
                 save_text(plan, folder, "repro.c", program);
    for (size_t i = 0; i < source.files.count; i++) {
        saved = saved && is_vacant(folder, source.files.items[i].name) &&
                save(plan, folder, &source.files.items[i]);
        free(source.files.items[i].name);
    }
    free(program);
    free(source.files.items);
    free(source.constants.items);
    free(source.is_named);
    word_map_free(&source.file_numbers);
    return saved;
}
