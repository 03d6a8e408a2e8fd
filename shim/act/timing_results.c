#include "shim/act/timing_results.h"

#include "shim/opencl.h"
#include "shim/record/clock.h"
#include "shim/record/note.h"

enum { QUEUED, SUBMIT, START, END, STAGES };

void command_note_untimed(uint64_t number, int32_t status, bool has_failed)
{
    NOTE_WRITE(command_untimed, [FIELD_command_untimed_command] = field_number(number),
               [FIELD_command_untimed_status] = field_number((uint64_t)(int64_t)status),
               [FIELD_command_untimed_failed] = field_number(has_failed));
}

static int32_t ask_times(struct library *library, uint64_t event, cl_ulong times[STAGES])
{
    int32_t error = CL_SUCCESS;
    for (unsigned stage = STAGES; stage-- > 0 && !error;) {
        times[stage] = 0;
        error = SHIELDED_STATUS(library, clGetEventProfilingInfo, event,
                                CL_PROFILING_COMMAND_QUEUED + stage, sizeof *times,
                                WORD_OF(&times[stage]), 0);
    }
    return error;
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

int32_t command_status(struct library *library, struct timed_command command)
{
    cl_int status = CL_COMPLETE;
    (void)SHIELDED_STATUS(library, clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                          sizeof status, WORD_OF(&status), 0);
    return status;
}

/* Times are not asked for on the off chance, because a driver may report a premature query to the
 * program's error callback. */
bool command_note_if_ended(struct library *library, struct timed_command command)
{
    cl_ulong times[STAGES];
    cl_int status = command_status(library, command);
    int32_t error = status == CL_COMPLETE ? ask_times(library, command.event, times) : status;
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
    size_t timed = 0;
    while (timed < count && ask_times(library, commands[timed].event, times[timed]) == CL_SUCCESS)
        timed++;
    uint64_t now = clock_ticks();
    for (size_t i = 0; i < timed; i++)
        note_times(commands[i].number, times[i], now);
    return timed;
}
