#include "decoder/diff/lines.h"
#include "decoder/diff/report.h"
#include "decoder/output/ending_text.h"
#include "decoder/output/fp.h"
#include "decoder/output/value_json.h"

static const char *const side_keys[] = {"a", "b"};
static const char *const detail_keys[] = {"in_a", "in_b"};

static const char *kind_of(const struct difference *difference)
{
    static const char *const kinds[] = {
        [ASPECT_FP_ON_ENTRY] = "fp-state", [ASPECT_ARGUMENTS] = "arguments",
        [ASPECT_OBJECT] = "arguments",     [ASPECT_STATUS] = "outcome",
        [ASPECT_OUTPUTS] = "outcome",      [ASPECT_FP_CHANGED] = "fp-state",
        [ASPECT_FP_RAISED] = "fp-state",   [ASPECT_DEVICE_ANSWER] = "environment",
        [ASPECT_KERNEL_OUTPUT] = "data",   [ASPECT_READ_BACK] = "data",
    };
    if (is_unpaired(difference))
        return difference->side ? "only-b" : "only-a";
    return kinds[difference->aspect];
}

static void begin_difference(struct json *json, const char *kind, const struct call *const calls[2])
{
    json_begin_object(json, NULL);
    json_text(json, "kind", kind);
    for (unsigned side = 0; side < 2; side++) {
        if (calls && calls[side])
            json_unsigned(json, side_keys[side], calls[side]->index);
        else
            json_null(json, side_keys[side]);
    }
}

static void add_fault(struct json *json, const struct crash *crash)
{
    const struct field *fields = crash->fault->fields;
    json_begin_object(json, "fault");
    json_text(json, "signal", fields[FIELD_fault_signal].text);
    json_text(json, "code", fields[FIELD_fault_code].text);
    json_text(json, "module", crash->module ? crash->module->path : NULL);
    json_hex(json, "offset",
             fields[FIELD_fault_pc].number - (crash->module ? crash->module->bias : 0), 0);
    json_end_object(json);
}

/* With the keys that `print` gives a call, but only the arguments at these positions. */
static void add_call(struct json *json, const struct call *call, enum trace_arch arch,
                     uint32_t positions)
{
    json_unsigned(json, "thread", call->thread);
    json_begin_object(json, "args");
    for (unsigned i = 0; i < call->function->param_count; i++)
        if (positions >> i & 1 || is_key_param(&call->function->params[i]))
            json_argument(json, position_name(call, i), call, i);
    json_end_object(json);
    json_bool(json, "returned", call->outcome == CALL_RETURNED);
    if (call_has_result(call))
        json_argument(json, "result", call, CALL_RESULT);
    if (call->has_status)
        json_status(json, "status", call->status);
    json_fp_state(json, "fp_before", arch, call->fp_before);
    if (call->outcome == CALL_RETURNED)
        json_fp_state(json, "fp_after", arch, call->fp_after);
}

static void add_lines(struct json *json, const struct difference *difference)
{
    bool is_open = false;
    for (uint32_t left = difference->positions; left; left &= left - 1) {
        struct text_difference text;
        if (!compare_texts(difference->calls, (unsigned)__builtin_ctz(left), &text))
            continue;
        for (size_t i = 0; i < text.lines.count && !text.by_words; i++) {
            const struct line *line = &text.lines.items[i];
            if (!is_open)
                json_begin_array(json, "lines");
            is_open = true;
            json_begin_object(json, NULL);
            json_unsigned(json, side_keys[line->side], line->number);
            json_string(json, "text", line->text, line->size);
            json_end_object(json);
        }
        text_difference_free(&text);
    }
    if (is_open)
        json_end_array(json);
}

static void add_difference(struct json *json, const struct diff *diff,
                           const struct difference *difference)
{
    const struct call *calls[2] = {difference->calls[0], difference->calls[1]};
    bool unpaired = is_unpaired(difference);
    if (unpaired) {
        calls[difference->side] = difference->calls[0];
        calls[!difference->side] = NULL;
    }
    begin_difference(json, kind_of(difference), calls);
    json_text(json, "function", difference->calls[0]->function->name);
    json_unsigned(json, "count", difference->count);
    write_headline(json_begin_string(json, "message"), difference);
    json_end_string(json);
    if (difference->aspect == ASPECT_KERNEL_OUTPUT) {
        json_text(json, "kernel", difference->data[0]->kernel);
        json_unsigned(json, "argument", difference->data[0]->argument);
    }
    for (unsigned side = 0; side < 2; side++) {
        if (!calls[side])
            continue;
        const struct digest *digest = &diff->sides[side];
        const struct crash *crash = digest_crash(digest, difference->steps[unpaired ? 0 : side]);
        json_begin_object(json, detail_keys[side]);
        if (!unpaired && !difference->positions) {
            write_side(json_begin_string(json, "text"), diff, difference, side);
            json_end_string(json);
        }
        add_call(json, calls[side], digest->arch, unpaired ? UINT32_MAX : difference->positions);
        if (crash)
            add_fault(json, crash);
        json_end_object(json);
    }
    add_lines(json, difference);
    json_end_object(json);
}

static void add_differences(struct json *json, const struct diff *diff, bool device_answers)
{
    for (size_t i = 0; i < diff->differences.count; i++)
        if ((diff->differences.items[i].aspect == ASPECT_DEVICE_ANSWER) == device_answers)
            add_difference(json, diff, &diff->differences.items[i]);
}

static void add_endings(struct json *json, const struct diff *diff)
{
    begin_difference(json, "outcome", NULL);
    json_text(json, "subject", "ending");
    for (unsigned side = 0; side < 2; side++) {
        json_begin_object(json, detail_keys[side]);
        write_ending(json_begin_string(json, "text"), &diff->sides[side].ending);
        json_end_string(json);
        json_end_object(json);
    }
    json_end_object(json);
}

static void add_changes(struct json *json, const struct diff *diff, bool context)
{
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.items[i];
        if (change->is_context != context)
            continue;
        begin_difference(json, "environment", NULL);
        json_text(json, "subject", change->subject);
        if (*change->name)
            json_text(json, "name", change->name);
        for (unsigned side = 0; side < 2; side++) {
            json_begin_object(json, detail_keys[side]);
            json_text(json, "text", change->values[side]);
            json_end_object(json);
        }
        json_end_object(json);
    }
}

void write_diff_json(struct writer *out, const struct diff *diff)
{
    struct json *json = json_open(out);
    json_begin_object(json, NULL);
    json_bool(json, "same", diff_is_empty(diff));
    json_begin_array(json, "differences");
    add_differences(json, diff, false);
    if (diff->endings_differ)
        add_endings(json, diff);
    add_changes(json, diff, false);
    add_differences(json, diff, true);
    json_end_array(json);
    json_unsigned(json, "omitted", diff->omitted);
    json_bool(json, "complete",
              diff->sides[0].gap_start == NONE && diff->sides[1].gap_start == NONE);
    json_begin_array(json, "context");
    add_changes(json, diff, true);
    json_end_array(json);
    json_end_object(json);
    json_close(json);
}
