/* Every fault, with what came of it, and the threads that drivers started. A fault that one handler
 * after another is given, or that leads to an abort in its handler, counts once. */
#ifndef DECODER_MODEL_FAULTS_H
#define DECODER_MODEL_FAULTS_H

#include "decoder/model/ending.h"
#include "decoder/model/objects.h"

struct driver_thread {
    struct call_mark started_in; /* the call that started it, or the thread that did */
    uint64_t fp;                 /* the state that it inherited */
};

enum fault_fate {
    FAULT_SURVIVED, /* a handler put things right, as runtimes and some drivers do on purpose */
    FAULT_CAUGHT,   /* its call was abandoned, and the program went on to a clean exit */
    FAULT_FATAL,
};

struct fault {
    struct event event;                        /* the first delivery */
    const struct driver_thread *driver_thread; /* NULL on the program's threads */
    uint64_t last_handler;                     /* the last that was not the default action */
    uint64_t deliveries;
    bool in_handler, was_resumed, met_default_action, led_to_exit;
    enum fault_fate fate; /* set by faults_conclude */
};

struct faults {
    VECTOR(struct fault *) all;
    VECTOR(struct driver_thread *) threads;
    struct word_map latest_by_thread, threads_by_number;
    bool knows_handlers; /* Windows looks for a handler only after the fault is recorded */
};

void faults_init(struct faults *faults, enum trace_os os);
void faults_observe_note(struct faults *faults, const struct event *event);
void faults_conclude(struct faults *faults, const struct ending *ending);
/* Before trace_close. */
void faults_free(struct faults *faults);

/* NULL for a thread of the program's. */
const struct driver_thread *faults_driver_thread(const struct faults *faults, uint32_t thread);
/* NULL if the thread had none. */
const struct fault *faults_latest(const struct faults *faults, uint32_t thread);

static inline const struct field *fault_field(const struct fault *fault, unsigned field)
{
    return &fault->event.note->fields[field];
}

bool fault_is_signal(const struct fault *fault, const char *signal);
/* Never true of an integer division. */
bool fault_is_fp_trap(const struct fault *fault);
/* Inside a call or on a driver's thread, and not in a callback. */
bool fault_is_in_driver(const struct fault *fault);

#endif
