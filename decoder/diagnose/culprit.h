/* Whose code a backtrace points to, and how a finding shows a fault. */
#ifndef DECODER_DIAGNOSE_CULPRIT_H
#define DECODER_DIAGNOSE_CULPRIT_H

#include "decoder/diagnose/words.h"

struct culprit {
    struct backtrace stack;
    /* The innermost module that is not the C or C++ runtime; NULL for code outside any module. */
    const struct module *module;
    const char *driver; /* the driver that it was working for; NULL if unknown */
    bool is_loading;    /* that driver was still being loaded */
};

/* `field` is the backtrace in the event's note. */
void culprit_find(struct culprit *culprit, struct diagnosis *diagnosis, const struct event *event,
                  unsigned field);
/* "libLLVM-15.so.1 (used by the driver libgpu.so)" */
const char *words_culprit(struct diagnosis *diagnosis, const struct culprit *culprit);
/* Whether the code is that of the program, run inside the call by a signal handler. */
bool culprit_is_program(const struct diagnosis *diagnosis, const struct culprit *culprit,
                        const struct call *call);
/* Inside a call, on a driver's thread, or in a driver's exit handler or destructor. */
bool fault_is_drivers(struct diagnosis *diagnosis, const struct fault *fault);
/* An FP trap outside any call, which the run did not get over; or NULL. */
const struct fault *programs_last_trap(struct diagnosis *diagnosis);
/* Whether some frame's module or function has this in its name. */
bool stack_mentions(const struct backtrace *stack, const char *text);

/* "inside clFinish (call 9)", "on a driver thread that clGetDeviceIDs (call 3) started"... */
const char *words_place(struct diagnosis *diagnosis, const struct event *event);
void show_stack(struct diagnosis *diagnosis, struct finding *finding,
                const struct backtrace *stack);
/* The signal and its backtrace. The fault's call becomes one of the finding's. */
void show_fault(struct diagnosis *diagnosis, struct finding *finding, const struct fault *fault,
                const struct culprit *culprit);

#endif
