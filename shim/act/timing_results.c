#include "shim/act/timing_results.h"

#include "shim/opencl.h"
#include "shim/record/clock.h"
#include "shim/record/note_encoding.h"

enum { QUEUED, SUBMIT, START, END, STAGES };

void command_note_untimed(uint64_t number, int32_t status, bool has_failed)
{
    NOTE_WRITE(command_untimed, [FIELD_command_untimed_command] = field_number(number),
               [FIELD_command_untimed_status] = field_number((uint64_t)(int64_t)status),
               [FIELD_command_untimed_failed] = field_number(has_failed));
}

/* Stops at a command without times, and gives the reason in `error`. Returns how many have them. */
static size_t ask_times(struct library *library, const struct timed_command *commands, size_t count,
                        cl_ulong times[][STAGES], int32_t *error)
{
    struct own_calls calls;
    size_t timed = 0;
    *error = CL_SUCCESS;
    own_calls_begin(&calls, library, FN_clGetEventProfilingInfo);
    for (; timed < count && !*error; timed += !*error) {
        for (unsigned stage = QUEUED; stage < STAGES && !*error; stage++) {
            cl_ulong *time = &times[timed][stage];
            *time = 0;
            *error = OWN_CALL_STATUS(&calls, clGetEventProfilingInfo, commands[timed].event,
                                     CL_PROFILING_COMMAND_QUEUED + stage, sizeof *time,
                                     WORD_OF(time), 0);
        }
    }
    own_calls_end(&calls);
    return timed;
}

/* By `ticks` the command was known to have finished. */
static void note_times(uint64_t number, const cl_ulong times[STAGES], uint64_t ticks)
{
    NOTE_WRITE_AT(
        ticks,
        command_times, [FIELD_command_times_command] = field_in_series(SERIES_COLLECTED, number),
        [FIELD_command_times_queued] = field_in_series(SERIES_DEVICE_TIME, times[QUEUED]),
        [FIELD_command_times_to_submit] = field_number(times[SUBMIT] - times[QUEUED]),
        [FIELD_command_times_to_start] = field_number(times[START] - times[SUBMIT]),
        [FIELD_command_times_to_end] = field_number(times[END] - times[START]));
}

/* As note_times for each, in a third of the bytes, which the compressor need not search. It leaves
 * differences in `times`. */
static void note_packed_times(const struct timed_command *commands, cl_ulong times[][STAGES],
                              size_t count, uint64_t ticks)
{
    uint8_t packed[COMMAND_BATCH_SIZE * (STAGES + 1) * VARINT_MAX_SIZE], *out = packed;
    uint64_t first_queued = times[0][QUEUED], before = commands[0].number - 1;
    uint64_t bits = UINT64_C(1) << 63;
    bool is_consecutive = true;
    for (size_t i = count; i-- > 0;) {
        is_consecutive &= commands[i].number == before + 1 + i;
        for (unsigned stage = END; stage > QUEUED; stage--)
            bits |= times[i][stage] -= times[i][stage - 1];
        bits |= times[i][QUEUED] -= times[i ? i - 1 : 0][QUEUED];
    }
    /* NVIDIA's clock goes in steps of 32 ns. */
    unsigned shift = (unsigned)__builtin_ctzll(bits);
    for (size_t i = 0; i < count; i++) {
        if (!is_consecutive)
            out = varint_put(out, commands[i].number - (i ? commands[i - 1].number : before));
        for (unsigned stage = QUEUED; stage < STAGES; stage++)
            out = varint_put(out, times[i][stage] >> shift);
    }
    NOTE_WRITE_AT(ticks, packed_times,
                  [FIELD_packed_times_after_command] = field_in_series(SERIES_COLLECTED, before),
                  [FIELD_packed_times_queued] = field_in_series(SERIES_DEVICE_TIME, first_queued),
                  [FIELD_packed_times_shift] = field_number(shift),
                  [FIELD_packed_times_consecutive] = field_number(is_consecutive),
                  [FIELD_packed_times_times] = field_bytes(packed, (size_t)(out - packed)));
}

int32_t command_status(struct library *library, struct timed_command command)
{
    cl_int status = CL_COMPLETE;
    struct own_calls calls;
    own_calls_begin(&calls, library, FN_clGetEventInfo);
    (void)OWN_CALL_STATUS(&calls, clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                          sizeof status, WORD_OF(&status), 0);
    own_calls_end(&calls);
    return status;
}

/* Times are not asked for on the off chance, because a driver may report a premature query to the
 * program's error callback. */
bool command_note_if_ended(struct library *library, struct timed_command command)
{
    cl_ulong times[STAGES];
    cl_int status = command_status(library, command);
    int32_t error = status;
    if (status == CL_COMPLETE)
        ask_times(library, &command, 1, &times, &error);
    if (error < 0)
        command_note_untimed(command.number, error, status < 0);
    else if (error == CL_SUCCESS)
        note_times(command.number, times, clock_ticks());
    return status <= CL_COMPLETE;
}

size_t commands_note_finished(struct library *library, const struct timed_command *commands,
                              size_t count)
{
    cl_ulong times[COMMAND_BATCH_SIZE][STAGES];
    int32_t error;
    size_t timed = ask_times(library, commands, count, times, &error);
    if (timed == 1)
        note_times(commands[0].number, times[0], clock_ticks());
    else if (timed > 1)
        note_packed_times(commands, times, timed, clock_ticks());
    return timed;
}

void events_release(struct library *library, const uint64_t *events, size_t count)
{
    struct own_calls calls;
    own_calls_begin(&calls, library, FN_clReleaseEvent);
    for (size_t i = 0; i < count; i++)
        (void)OWN_CALL_STATUS(&calls, clReleaseEvent, events[i]);
    own_calls_end(&calls);
}
