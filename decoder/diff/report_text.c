#include <inttypes.h>

#include "decoder/diff/lines.h"
#include "decoder/diff/report.h"
#include "decoder/output/ending_text.h"
#include "decoder/output/location.h"
#include "decoder/output/units.h"
#include "decoder/output/value_text.h"

enum {
    SHOWN_LINES = 12,
    SHOWN_WORDS = 40,
    LINE_WIDTH = 120,
    UNPAIRED_LIMIT = 40, /* on a string in a call that is only listed */
};

static void start_side(struct writer *out, unsigned side)
{
    write_text(out, "  ");
    write_styled(out, STYLE_NAME, side ? "B" : "A");
    write_text(out, "  ");
}

static void write_numbers(struct writer *out, const struct call *a, const struct call *b)
{
    write_format(out, "%s %" PRIu64, call_is_callback(a) ? "callback" : "call", a->index);
    if (b && b->index != a->index)
        write_format(out, " (%" PRIu64 " in B)", b->index);
    write_char(out, ' ');
}

static void write_line(struct writer *out, const struct line *line)
{
    size_t start = line->size > LINE_WIDTH && line->column > LINE_WIDTH / 2
                       ? line->column - LINE_WIDTH / 3
                       : 0;
    size_t size = line->size - start < LINE_WIDTH ? line->size - start : LINE_WIDTH;
    start_side(out, line->side);
    write_format(out, "line %" PRIu32 ": %s", line->number, start ? "..." : "");
    write_escaped(out, line->text + start, size);
    write_text(out, start + size < line->size ? "...\n" : "\n");
}

/* Each side gets its share, so that a long deletion does not hide what replaced it. */
static void write_lines(struct writer *out, const struct text_difference *text)
{
    size_t seen[2] = {0}, hidden = 0;
    for (size_t i = 0; i < text->lines.count; i++) {
        if (seen[text->lines.items[i].side]++ < SHOWN_LINES / 2)
            write_line(out, &text->lines.items[i]);
        else
            hidden++;
    }
    if (hidden) {
        write_text(out, "  and ");
        write_count(out, hidden, "more line");
        write_char(out, '\n');
    }
}

static void write_words(struct writer *out, const struct text_difference *text, const char *name)
{
    for (unsigned side = 0; side < 2; side++) {
        size_t count = 0;
        start_side(out, side);
        write_text(out, "words of ");
        write_escaped_text(out, name);
        write_text(out, " only here:");
        for (size_t i = 0; i < text->lines.count; i++) {
            const struct line *word = &text->lines.items[i];
            if (word->side == side && word->size && count++ < SHOWN_WORDS) {
                write_char(out, ' ');
                write_escaped(out, word->text, word->size < LINE_WIDTH ? word->size : LINE_WIDTH);
            }
        }
        if (count > SHOWN_WORDS)
            write_format(out, " and %zu more", count - SHOWN_WORDS);
        write_text(out, count ? "\n" : " none\n");
    }
}

/* The name that a platform or device gave itself, where the program asked. */
static void write_own_name(struct writer *out, const struct installation *installation,
                           struct handle handle)
{
    const described_list *lists[] = {&installation->platforms, &installation->devices};
    const described_list *list = lists[handle.kind == KIND_device];
    for (size_t i = 0; i < list->count; i++) {
        const char *name = list->items[i].answers[ANSWER_NAME];
        if (name && !memcmp(&list->items[i].handle, &handle, sizeof handle)) {
            write_char(out, ' ');
            write_quoted(out, name, strnlen(name, LINE_WIDTH));
        }
    }
}

static void write_values(struct writer *out, const struct diff *diff,
                         const struct difference *difference, uint32_t positions)
{
    for (unsigned side = 0; side < 2; side++) {
        const struct call *call = difference->calls[side];
        start_side(out, side);
        for (uint32_t left = positions; left; left &= left - 1) {
            unsigned position = (unsigned)__builtin_ctz(left);
            write_text(out, left == positions ? "" : ", ");
            write_escaped_text(out, position_name(call, position));
            write_char(out, '=');
            write_argument(out, call, position, SHORT_TEXT);
        }
        write_own_name(out, &diff->sides[side].surroundings.installation,
                       difference->objects[side]);
        write_char(out, '\n');
    }
    /* Each trace numbers its own objects, so the two lines above can even look the same. */
    if (difference->partner.number && difference->partner.number != difference->objects[0].number) {
        write_text(out, "  A's ");
        write_handle(out, difference->objects[0]);
        write_text(out, " is B's ");
        write_handle(out, difference->partner);
        write_char(out, '\n');
    }
}

static void write_positions(struct writer *out, const struct diff *diff,
                            const struct difference *difference)
{
    uint32_t plain = 0;
    for (uint32_t left = difference->positions; left; left &= left - 1) {
        unsigned position = (unsigned)__builtin_ctz(left);
        struct text_difference text;
        if (!compare_texts(difference->calls, position, &text)) {
            plain |= 1U << position;
            continue;
        }
        if (text.by_words)
            write_words(out, &text, position_name(difference->calls[0], position));
        else
            write_lines(out, &text);
        text_difference_free(&text);
    }
    if (plain)
        write_values(out, diff, difference, plain);
}

static void write_paired(struct writer *out, const struct diff *diff,
                         const struct difference *difference)
{
    write_style(out, STYLE_STRONG);
    write_numbers(out, difference->calls[0], difference->calls[1]);
    write_subject(out, difference->calls[0]);
    write_style(out, STYLE_PLAIN);
    write_text(out, ": ");
    write_headline(out, difference);
    if (difference->count > 1) {
        write_text(out, ", here and in ");
        write_count(out, difference->count - 1, "more call");
    }
    write_char(out, '\n');
    write_positions(out, diff, difference);
    for (unsigned side = 0; side < 2 && !difference->positions; side++) {
        start_side(out, side);
        write_side(out, diff, difference, side);
        write_char(out, '\n');
    }
}

static void write_unpaired(struct writer *out, const struct diff *diff,
                           const struct difference *difference)
{
    write_style(out, STYLE_STRONG);
    write_headline(out, difference);
    write_style(out, STYLE_PLAIN);
    bool is_unreached = difference->aspect == ASPECT_UNREACHED;
    if (!is_unreached && difference->count > difference->length) {
        write_text(out, ", here and in ");
        write_count(out, difference->count / difference->length - 1, "more place");
    }
    write_char(out, '\n');
    uint32_t shown = is_unreached ? 1 : DIFFERENCE_STEPS;
    bool is_brief = is_unreached || difference->length > DIFFERENCE_STEPS;
    for (uint32_t i = 0; i < shown && i < difference->length; i++) {
        const struct call *call = difference->calls[i];
        start_side(out, difference->side);
        write_text(out, is_unreached && difference->count > 1 ? "from " : "");
        write_numbers(out, call, NULL);
        if (is_brief) {
            write_subject(out, call);
        } else {
            write_call(out, call, UNPAIRED_LIMIT);
            write_text(out, " = ");
            write_result(out, &diff->sides[difference->side], call, difference->steps[i]);
        }
        write_char(out, '\n');
    }
    if (!is_unreached && difference->length > shown)
        write_format(out, "  and %" PRIu32 " more\n", difference->length - shown);
}

static void write_differences(struct writer *out, const struct diff *diff, bool device_answers)
{
    for (size_t i = 0; i < diff->differences.count; i++) {
        const struct difference *difference = &diff->differences.items[i];
        if ((difference->aspect == ASPECT_DEVICE_ANSWER) != device_answers)
            continue;
        write_char(out, '\n');
        if (is_unpaired(difference))
            write_unpaired(out, diff, difference);
        else
            write_paired(out, diff, difference);
    }
}

static void write_change(struct writer *out, const struct change *change)
{
    write_char(out, '\n');
    write_style(out, STYLE_STRONG);
    write_format(out, "%s%s", change->subject, *change->name ? " " : "");
    write_escaped_text(out, change->name);
    write_style(out, STYLE_PLAIN);
    if (change->values[0] && change->values[1])
        write_text(out, " differs\n");
    else
        write_format(out, " is only in %c\n", change->values[0] ? 'A' : 'B');
    for (unsigned side = 0; side < 2; side++) {
        if (!change->values[side])
            continue;
        start_side(out, side);
        write_escaped_text(out, change->values[side]);
        write_char(out, '\n');
    }
}

/* One driver brings dozens of libraries, so those that only one run has are just named. */
static bool is_only_named(const struct change *change)
{
    return !strcmp(change->subject, "library") && (!change->values[0] || !change->values[1]);
}

static void write_lone_libraries(struct writer *out, const struct diff *diff, unsigned side)
{
    size_t count = 0;
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.items[i];
        if (change->is_context || !is_only_named(change) || !change->values[side])
            continue;
        if (!count++) {
            write_char(out, '\n');
            write_styled(out, STYLE_STRONG, side ? "libraries only in B" : "libraries only in A");
            write_text(out, "\n ");
        }
        write_char(out, ' ');
        write_escaped_text(out, change->name);
    }
    write_text(out, count ? "\n" : "");
}

static void write_changes(struct writer *out, const struct diff *diff)
{
    for (size_t i = 0; i < diff->changes.count; i++)
        if (!diff->changes.items[i].is_context && !is_only_named(&diff->changes.items[i]))
            write_change(out, &diff->changes.items[i]);
    write_lone_libraries(out, diff, 0);
    write_lone_libraries(out, diff, 1);
}

static void write_context(struct writer *out, const struct diff *diff)
{
    size_t count = 0;
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.items[i];
        if (!change->is_context)
            continue;
        write_text(out, count++ ? ", " : "\nAlso different, but not counted: ");
        write_escaped_text(out, *change->name ? change->name : change->subject);
    }
    write_text(out, count ? ".\n" : "");
}

static void write_traces(struct writer *out, const struct diff *diff)
{
    for (unsigned side = 0; side < 2; side++) {
        const struct digest *digest = &diff->sides[side];
        write_styled(out, STYLE_NAME, side ? "B  " : "A  ");
        write_escaped_text(out, trace_path(digest->trace));
        write_text(out, ": ");
        write_count(out, digest->call_count, "call");
        if (digest->surroundings.process) {
            write_text(out, " by ");
            write_escaped_text(
                out, base_name(digest->surroundings.process->fields[FIELD_process_program].text));
        }
        write_char(out, '\n');
    }
}

static void write_endings(struct writer *out, const struct diff *diff)
{
    write_char(out, '\n');
    write_styled(out, STYLE_STRONG, "the runs end differently");
    write_char(out, '\n');
    for (unsigned side = 0; side < 2; side++) {
        start_side(out, side);
        write_ending(out, &diff->sides[side].ending);
        write_char(out, '\n');
    }
}

void write_diff(struct writer *out, const struct diff *diff)
{
    if (diff_is_empty(diff))
        return;
    write_traces(out, diff);
    write_differences(out, diff, false);
    if (diff->endings_differ)
        write_endings(out, diff);
    write_changes(out, diff);
    write_differences(out, diff, true);
    if (diff->omitted) {
        write_char(out, '\n');
        write_count(out, diff->omitted, "more difference");
        write_text(out, " not shown; raise --limit to see more.\n");
    }
    write_context(out, diff);
}
