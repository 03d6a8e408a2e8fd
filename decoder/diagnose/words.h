/* Things from a trace as text for a finding's formats. Each text lasts as long as the diagnosis, so
 * make them only for a finding that will be reported. */
#ifndef DECODER_DIAGNOSE_WORDS_H
#define DECODER_DIAGNOSE_WORDS_H

#include "decoder/diagnose/rule.h"
#include "decoder/output/location.h"

/* Takes over an allocated text. */
const char *words_keep(struct diagnosis *diagnosis, char *text);

/* Whatever a write_ function writes: WORDS(diagnosis, write_handle, handle). */
#define WORDS(diagnosis, write, ...)                             \
    __extension__({                                              \
        struct writer *words_out_ = writer_open_memory();        \
        write(words_out_, __VA_ARGS__);                          \
        words_keep(diagnosis, writer_close_to_text(words_out_)); \
    })
#define WORDS_FORMAT(diagnosis, ...) words_keep(diagnosis, format_text(__VA_ARGS__))

/* "clFinish (call 12)" */
const char *words_mark(struct diagnosis *diagnosis, struct call_mark mark);
const char *words_call(struct diagnosis *diagnosis, const struct call *call);
/* "main (app.c:80) in app+0x1234" */
const char *words_site(struct diagnosis *diagnosis, uint64_t site);
/* "clFinish (call 12) at main (app.c:80) in app+0x1234" */
const char *words_mark_and_site(struct diagnosis *diagnosis, struct call_mark mark);
/* "mem#1" */
const char *words_handle(struct diagnosis *diagnosis, struct handle handle);
/* `kernel "blur"`, or its handle where the name is not known */
const char *words_kernel(struct diagnosis *diagnosis, struct object_link kernel);
const char *words_status(struct diagnosis *diagnosis, int32_t status);
const char *words_argument(struct diagnosis *diagnosis, const struct call *call, unsigned position);
/* `kernel "blur", from clEnqueueNDRangeKernel (call 9) at ...`, or only the call */
const char *words_pending(struct diagnosis *diagnosis, const struct pending *command);

/* Two lines of evidence: the call with its arguments, and where it was made. */
void show_call_evidence(struct diagnosis *diagnosis, struct finding *finding,
                        const struct call *call);
/* The first few commands that are pending, of those enqueued before the call of this index. */
void show_pending(struct diagnosis *diagnosis, struct finding *finding, uint64_t before);
/* The last lines of stderr, if `cltrace run --stderr` kept them. */
void show_stderr(const struct diagnosis *diagnosis, struct finding *finding);

#endif
