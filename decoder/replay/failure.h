/* How a run went wrong inside OpenCL, in terms that a recording and a replay have in common. */
#ifndef DECODER_REPLAY_FAILURE_H
#define DECODER_REPLAY_FAILURE_H

#include "cltrace/api/api.h"
#include "decoder/output/writer.h"

enum failure_kind { FAILURE_NONE, FAILURE_SIGNAL, FAILURE_EXIT, FAILURE_HANG };

struct failure {
    enum failure_kind kind;
    int status; /* of an exit */
    /* The call that the failing thread was in. NULL on a driver's thread, and where unknown. */
    const struct api_function *function;
    uint64_t call;
    char signal[16];
    char module[64]; /* the base name of what held the faulting instruction, if known */
    /* The signal got past the replay's handler, so `module` says nothing. That happens now and then
     * when two threads fault under a driver's one-shot handler. */
    bool is_unseen;
};

/* Allows for another driver: modules may differ, and a kernel may run on any thread. */
bool failure_is_like(const struct failure *a, const struct failure *b);
bool failure_is_same(const struct failure *a, const struct failure *b);

/* "SIGFPE in libdriver.so inside call 1, clGetPlatformIDs" */
void write_failure(struct writer *out, const struct failure *failure);

#endif
