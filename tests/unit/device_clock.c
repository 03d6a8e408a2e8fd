/* Device clocks that no driver here has: drifting, jumping and impossible ones. */
#include "decoder/model/device_clock.h"

#include "decoder/model/busy_time.h"
#include "tests/unit/support/unit.h"

enum { COMMANDS = 10000, PERIOD = 100000, QUEUED = 1000, START = 9000, END = 60000, SEEN = 65000 };

struct findings {
    uint64_t told, squeezed, worst_error, last_end;
};

static void check_command(void *state, const struct device_command *command)
{
    struct findings *findings = state;
    const struct command_times *host = &command->host;
    assert_in_range(host->queued, command->enqueue_ns, host->submit);
    assert_in_range(host->start, host->submit, host->end);
    assert_in_range(host->end, host->start, command->seen_ns);
    assert_true(host->start >= findings->last_end);
    uint64_t truth = command->enqueue_ns + END;
    uint64_t error = host->end > truth ? host->end - truth : truth - host->end;
    if (error > findings->worst_error)
        findings->worst_error = error;
    findings->told++;
    findings->squeezed += command->is_squeezed;
    findings->last_end = host->end;
}

static struct findings map_with(uint64_t (*read_clock)(uint64_t host_ns))
{
    struct findings findings = {0};
    struct activity_listener listener = {.state = &findings, .command = check_command};
    struct device_clock clock = {0};
    for (uint64_t at = 0; at < (uint64_t)COMMANDS * PERIOD; at += PERIOD) {
        struct command_times raw = {read_clock(at + QUEUED), read_clock(at + QUEUED),
                                    read_clock(at + START), read_clock(at + END)};
        device_clock_add(
            &clock, &(struct device_command){.enqueue_ns = at, .seen_ns = at + SEEN, .raw = raw},
            &listener);
    }
    device_clock_finish(&clock, &listener);
    assert_int_equal(findings.told, COMMANDS);
    return findings;
}

static const uint64_t epoch = UINT64_C(1790000000000000000);

static uint64_t fast_clock(uint64_t ns)
{
    return epoch + ns + ns / 1000;
}

static uint64_t slow_clock(uint64_t ns)
{
    return epoch + ns - ns / 1000;
}

static uint64_t jumping_clock(uint64_t ns)
{
    return epoch + ns % (777 * PERIOD);
}

static uint64_t double_speed_clock(uint64_t ns)
{
    return epoch + 2 * ns;
}

static void drift_and_jumps_are_corrected(void **state)
{
    (void)state;
    uint64_t (*const clocks[])(uint64_t) = {fast_clock, slow_clock, jumping_clock};
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        struct findings findings = map_with(clocks[i]);
        assert_int_equal(findings.squeezed, 0);
        assert_in_range(findings.worst_error, 0, SEEN - END);
    }
}

static void an_impossible_clock_is_squeezed_and_says_so(void **state)
{
    (void)state;
    assert_int_equal(map_with(double_speed_clock).squeezed, COMMANDS);
}

static void overlapping_commands_count_once_as_busy(void **state)
{
    (void)state;
    enum { PAIRS = 100000 };
    struct busy_time busy = {0};
    for (uint64_t at = 0; at < 100 * PAIRS; at += 100) {
        busy_time_add(&busy, (struct interval){at + 20, at + 50});
        busy_time_add(&busy, (struct interval){at, at + 30});
    }
    assert_int_equal(busy_time_finish(&busy), 50 * PAIRS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drift_and_jumps_are_corrected),
        cmocka_unit_test(an_impossible_clock_is_squeezed_and_says_so),
        cmocka_unit_test(overlapping_commands_count_once_as_busy),
    };
    return RUN_TESTS(tests);
}
