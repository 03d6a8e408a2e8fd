#include <inttypes.h>

#include "decoder/diff/report.h"
#include "decoder/output/fp.h"
#include "decoder/output/location.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

const char *position_name(const struct call *call, unsigned position)
{
    return position == CALL_RESULT ? "result" : call->function->params[position].name;
}

void write_subject(struct writer *out, const struct call *call)
{
    bool is_open = false;
    write_escaped_text(out, call->function->name);
    for (unsigned i = 0; i < call->function->param_count; i++) {
        const struct api_param *param = &call->function->params[i];
        if (!is_key_param(param))
            continue;
        write_text(out, is_open ? ", " : "(");
        write_text(out, param->type == TYPE_CONSTANT ? "" : "argument ");
        write_argument(out, call, i, TEXT_DEFAULT_LIMIT);
        is_open = true;
    }
    write_text(out, is_open ? ")" : "");
}

static void write_kernel_output(struct writer *out, const struct datum *const data[2])
{
    const char *name = *data[0]->name ? data[0]->name : data[1]->name;
    write_text(out, "the output of kernel ");
    write_quoted(out, data[0]->kernel, strlen(data[0]->kernel));
    write_format(out, " differs in argument %" PRIu32 "%s", data[0]->argument, *name ? " (" : "");
    write_escaped_text(out, name);
    write_text(out, *name ? ")" : "");
}

void write_headline(struct writer *out, const struct difference *difference)
{
    static const char *const headlines[] = {
        [ASPECT_FP_ON_ENTRY] = "the floating-point state on entry differs",
        [ASPECT_ARGUMENTS] = "the arguments differ",
        [ASPECT_OBJECT] = "it is given another object",
        [ASPECT_STATUS] = "the outcome differs",
        [ASPECT_OUTPUTS] = "the answer differs",
        [ASPECT_READ_BACK] = "the data read back differs",
        [ASPECT_FP_CHANGED] = "it leaves another floating-point state behind",
        [ASPECT_FP_RAISED] = "it raises other floating-point exceptions",
        [ASPECT_DEVICE_ANSWER] = "the answer differs",
    };
    if (difference->aspect == ASPECT_KERNEL_OUTPUT) {
        write_kernel_output(out, difference->data);
        return;
    }
    if (!is_unpaired(difference)) {
        write_text(out, headlines[difference->aspect]);
        return;
    }
    bool is_unreached = difference->aspect == ASPECT_UNREACHED;
    write_count(out, is_unreached ? difference->count : difference->length, "call");
    write_format(out, " only in %c", 'A' + difference->side);
    if (is_unreached)
        write_format(out, ", since %c had ended", 'A' + !difference->side);
}

static void write_crash(struct writer *out, const struct crash *crash)
{
    const struct field *fields = crash->fault->fields;
    write_style(out, STYLE_BAD);
    write_escaped_text(out, fields[FIELD_fault_signal].text);
    write_text(out, fields[FIELD_fault_code].size ? " " : "");
    write_escaped_text(out, fields[FIELD_fault_code].text);
    write_style(out, STYLE_PLAIN);
    if (crash->module) {
        write_text(out, " in ");
        write_escaped_text(out, base_name(crash->module->path));
        write_char(out, '+');
        write_hex(out, fields[FIELD_fault_pc].number - crash->module->bias, 0);
    }
}

static unsigned newly_raised(enum trace_arch arch, const struct call *call)
{
    if (call->outcome != CALL_RETURNED)
        return 0;
    return fp_raised(arch, call->fp_after) & ~fp_raised(arch, call->fp_before) & DEADLY_EXCEPTIONS;
}

static void write_control(struct writer *out, enum trace_arch arch, uint64_t state)
{
    write_fp_registers(out, arch, state);
    write_text(out, ": ");
    write_fp_control(out, arch, state);
}

void write_result(struct writer *out, const struct digest *digest, const struct call *call,
                  uint32_t step)
{
    const struct crash *crash = digest_crash(digest, step);
    if (crash) {
        write_text(out, "never returned: ");
        write_crash(out, crash);
        return;
    }
    write_outcome(out, call);
    if (newly_raised(digest->arch, call)) {
        write_text(out, "; raised ");
        write_fp_exceptions(out, newly_raised(digest->arch, call));
    }
}

static void write_datum(struct writer *out, const struct datum *datum, const struct datum *other)
{
    write_size(out, datum->size, 0);
    write_format(out, " with hash %016" PRIx64, datum->hash);
    if (datum->hash_before != other->hash_before)
        write_format(out, ", and already %016" PRIx64 " before the kernel", datum->hash_before);
    if (datum->nans || datum->infinities)
        write_format(out, "; wrote %" PRIu64 " NaN, %" PRIu64 " infinite", datum->nans,
                     datum->infinities);
}

void write_side(struct writer *out, const struct diff *diff, const struct difference *difference,
                unsigned side)
{
    const struct digest *digest = &diff->sides[side];
    const struct call *call = difference->calls[side];
    if (difference->data[side]) {
        write_datum(out, difference->data[side], difference->data[!side]);
    } else if (difference->aspect == ASPECT_FP_ON_ENTRY) {
        write_control(out, digest->arch, call->fp_before);
    } else if (difference->aspect == ASPECT_FP_CHANGED) {
        bool changed = fp_control_bits(digest->arch, call->fp_before) !=
                       fp_control_bits(digest->arch, call->fp_after);
        write_text(out, changed ? "changed to " : "unchanged, ");
        write_control(out, digest->arch, call->fp_after);
    } else if (difference->aspect == ASPECT_FP_RAISED) {
        write_text(out, "raised ");
        write_fp_exceptions(out, newly_raised(digest->arch, call));
    } else {
        write_result(out, digest, call, difference->steps[side]);
    }
}
