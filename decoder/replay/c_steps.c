/* Steps as C statements. */
#include <inttypes.h>
#include <stdlib.h>

#include "decoder/output/fp.h"
#include "decoder/replay/c_source.h"

enum { LINE_WIDTH = 100 };

#define INDENT "    "
#define CONTINUATION "        "

static size_t column_after(size_t column, const char *text)
{
    const char *newline = strrchr(text, '\n');
    return newline ? strlen(newline + 1) : column + strlen(text);
}

static void write_arguments(struct writer *out, struct c_source *source,
                            const struct plan_step *step, size_t column)
{
    const struct api_function *function = &api_functions[step->function];
    const struct term *term = step_terms(source->plan, step);
    for (unsigned i = 0; i < function->param_count; i++, term = term_next(term)) {
        struct writer *piece = writer_open_memory();
        c_write_term(piece, source, term, function, &function->params[i]);
        char *text = writer_close_to_text(piece);
        bool breaks =
            column + strcspn(text, "\n") +
                (i + 1 < function->param_count ? strlen(", ,") : strlen(", ), CL_SUCCESS);")) >
            LINE_WIDTH;
        const char *separator = breaks ? ",\n" CONTINUATION : ", ";
        if (i == 0)
            separator = breaks ? "\n" CONTINUATION : "";
        write_format(out, "%s%s", separator, text);
        column = column_after(column_after(column, separator), text);
        free(text);
    }
}

static void write_fp_change(struct writer *out, struct c_source *source,
                            const struct plan_step *step)
{
    enum trace_arch arch = trace_header(source->plan->trace)->arch;
    bool differs = source->is_fp_unknown || source->fp != step->fp;
    source->fp = step->fp;
    source->is_fp_unknown = step->changes_fp;
    if (!differs || arch == ARCH_OTHER)
        return;
    c_use(source, HELPER_SET_FP);
    write_text(out, INDENT "set_fp_state(");
    if (arch != ARCH_AARCH64)
        write_format(out, "0x%04x, ", (uint16_t)(step->fp >> 32));
    write_format(out, "0x%04x); /* ", (uint32_t)step->fp);
    write_fp_control(out, arch, step->fp);
    write_text(out, " */\n");
}

static void write_answers(struct writer *out, struct c_source *source, const struct plan_step *step,
                          bool is_before)
{
    const struct term *terms = step_terms(source->plan, step);
    for (const struct term *term = terms; term < terms + step->term_count; term++) {
        if (term->kind != TERM_ANSWERED)
            continue;
        write_text(out, INDENT);
        if (!is_before) {
            c_write_variable(out, source, term->variable);
            write_text(out, " = ");
        }
        write_format(out, "answer[%" PRIu64 "]%s;\n", term->number, is_before ? " = NULL" : "");
    }
}

static void write_checks(struct writer *out, struct c_source *source, const struct plan_step *step,
                         bool is_wrapped)
{
    if (step->has_status) {
        c_use(source, HELPER_CHECK);
        if (!is_wrapped)
            write_format(out, ";\n" INDENT "check(%" PRIu64 ", status", step->call);
        write_text(out, ", ");
        c_write_status(out, source, step->status);
        write_char(out, ')');
    } else if (step->expects_pointer) {
        c_use(source, HELPER_CHECK_POINTER);
        write_format(out, ";\n" INDENT "check_pointer(%" PRIu64 ", ", step->call);
        c_write_variable(out, source, step->result);
        write_char(out, ')');
    }
    write_char(out, ';');
    if (step->is_unreturned)
        write_text(out, " /* never returned */");
    else if (!step->call)
        write_text(out, " /* added */");
    write_char(out, '\n');
}

static void write_log_request(struct writer *out, struct c_source *source,
                              const struct plan_step *step)
{
    const struct term *first = step_terms(source->plan, step);
    uint32_t program = step->function == FN_clLinkProgram ? step->result : first->variable;
    if (!status_comes_with_log(step->status) || first->kind != TERM_VARIABLE || !program)
        return;
    c_use(source, HELPER_LOG);
    write_text(out, INDENT "print_log(");
    c_write_variable(out, source, program);
    write_text(out, ");\n");
}

static void write_call_step(struct writer *out, struct c_source *source,
                            const struct plan_step *step)
{
    const struct api_function *function = &api_functions[step->function];
    bool is_wrapped = step->has_status && function->result.type == TYPE_STATUS;
    source->uses_removed_function |= function->id == FN_clSetCommandQueueProperty;
    if (source->version < function->version)
        source->version = function->version;
    write_fp_change(out, source, step);
    write_answers(out, source, step, true);
    struct writer *opening = writer_open_memory();
    write_text(opening, INDENT);
    if (is_wrapped)
        write_format(opening, "check(%" PRIu64 ", ", step->call);
    if (step->result) {
        c_write_variable(opening, source, step->result);
        write_text(opening, " = ");
    }
    if (step->callee)
        c_write_callee(opening, source, step);
    else
        write_text(opening, function->name);
    char *text = writer_close_to_text(opening);
    write_format(out, "%s(", text);
    write_arguments(out, source, step, column_after(1, text));
    free(text);
    write_char(out, ')');
    write_checks(out, source, step, is_wrapped);
    write_answers(out, source, step, false);
    if (function->traits & BUILDS)
        write_log_request(out, source, step);
}

static void write_box(struct writer *out, struct c_source *source, const struct plan_step *step)
{
    const struct term *terms = step_terms(source->plan, step);
    bool is_one_row = terms[2].number == 1 && terms[3].number == 1;
    if (is_one_row)
        c_use(source, HELPER_BYTES);
    write_text(out, is_one_row ? "bytes(" : "(struct box){");
    c_write_variable(out, source, terms[0].variable);
    write_format(out, ", %" PRIu64, terms[0].number);
    for (uint32_t i = 1; i < (is_one_row ? 2 : step->term_count); i++) {
        write_text(out, ", ");
        c_write_term(out, source, terms + i, NULL, NULL);
    }
    write_char(out, is_one_row ? ')' : '}');
}

void c_write_step(struct writer *out, struct c_source *source, const struct plan_step *step)
{
    const struct term *terms = step_terms(source->plan, step);
    if (step->kind == STEP_CALL) {
        write_call_step(out, source, step);
        return;
    }
    write_text(out, INDENT);
    if (step->kind == STEP_ALLOCATE) {
        c_use(source, HELPER_ALLOCATE);
        c_write_variable(out, source, step->result);
        write_text(out, " = allocate(");
        c_write_term(out, source, terms, NULL, NULL);
    } else if (step->kind == STEP_FREE) {
        write_text(out, "free(");
        c_write_term(out, source, terms, NULL, NULL);
    } else if (step->kind == STEP_ZERO) {
        c_use(source, HELPER_ZERO);
        write_text(out, "zero(");
        write_box(out, source, step);
    } else if (step->kind == STEP_LOAD) {
        c_use(source, HELPER_LOAD);
        write_text(out, "load(");
        write_box(out, source, step);
        write_text(out, ", ");
        uint64_t size = terms[1].number * terms[2].number * terms[3].number;
        c_write_file_name(out, source, (struct c_file){.size = size, .hash = step->hash}, false);
    } else {
        c_use(source, HELPER_CHECK_DATA);
        write_format(out, "check_data(%" PRIu64 ", ", step->call);
        write_box(out, source, step);
        write_text(out, ", ");
        write_hex(out, step->hash, 16);
    }
    write_text(out, ");\n");
}
