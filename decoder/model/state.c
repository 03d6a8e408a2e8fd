#include "decoder/model/state.h"

#include <stdlib.h>

#include "decoder/output/event_text.h"

void state_init(struct state *state, const struct trace *trace)
{
    *state = (struct state){.trace = trace};
    objects_init(&state->objects);
    word_map_init(&state->injected_by_thread);
    faults_init(&state->faults, trace_header(trace)->os);
}

static void observe_note(struct state *state, const struct event *event)
{
    enum note_kind kind = event->note->kind;
    if (kind == NOTE_process && !state->process)
        state->process = note_copy(event->note);
    if ((kind == NOTE_exit || kind == NOTE_exit_start) && !state->is_exiting) {
        state->is_exiting = true;
        state->exit_ns = event->time_ns;
    }
    if (kind == NOTE_injected && event->call)
        word_map_set(&state->injected_by_thread, event->thread, event->call->index);
    state->is_fork |= kind == NOTE_forked;
    state->has_unseen_calls |= kind == NOTE_untraced;
    faults_observe_note(&state->faults, event);
}

static void observe_call(struct state *state, const struct event *event)
{
    const struct roles *roles = roles_of(state->roles, event->call);
    if (event->kind == EVENT_ENTER) {
        objects_enter(&state->objects, event->call, roles);
        queues_enter(&state->queues, &state->objects, event->call, roles);
    } else {
        objects_end(&state->objects, event->call, roles);
        queues_end(&state->queues, &state->objects, event->call, roles);
    }
}

void state_observe(struct state *state, const struct event *event)
{
    if (event->time_ns > state->now_ns)
        state->now_ns = event->time_ns;
    if (event->kind == EVENT_NOTE) {
        observe_note(state, event);
    } else if (event->kind == EVENT_GAP) {
        objects_forget(&state->objects);
        queues_forget(&state->queues);
    } else if (event->call && (call_is_programs(event->call) || call_is_callback(event->call))) {
        observe_call(state, event);
    }
    if (event->kind != EVENT_ENTER) {
        installation_observe(&state->installation, state->trace, event);
        ending_observe(&state->ending, event);
    }
}

void state_conclude(struct state *state)
{
    ending_conclude(&state->ending, state->trace);
    faults_conclude(&state->faults, &state->ending);
}

void state_free(struct state *state)
{
    queues_free(&state->queues);
    objects_free(&state->objects);
    faults_free(&state->faults);
    installation_free(&state->installation);
    ending_free(&state->ending);
    word_map_free(&state->injected_by_thread);
    free(state->process);
}

const char *state_setting(const struct state *state, const char *name)
{
    size_t length = strlen(name), cursor = 0;
    const char *variable;
    while (state->process && (variable = field_next_text(
                                  &state->process->fields[FIELD_process_environment], &cursor)))
        if (strncmp(variable, name, length) == 0 && variable[length] == '=')
            return variable + length + 1;
    return NULL;
}

static const struct described *find_described(const described_list *list, struct handle handle)
{
    for (size_t i = 0; i < list->count; i++)
        if (same_handle(list->items[i].handle, handle))
            return &list->items[i];
    return NULL;
}

const struct described *state_platform_of(struct state *state, const struct call *call)
{
    const described_list *platforms = &state->installation.platforms;
    if (platforms->count == 1)
        return platforms->items;
    struct handle root = objects_root(&state->objects, call, roles_of(state->roles, call));
    const struct described *device = find_described(&state->installation.devices, root);
    return find_described(platforms, device ? device->platform : root);
}
