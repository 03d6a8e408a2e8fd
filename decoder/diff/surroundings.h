/* What surrounded two runs, and which of it changed: the loader, drivers, libraries and settings,
 * which count as differences, and the program and machine, which are only context. */
#ifndef DECODER_DIFF_SURROUNDINGS_H
#define DECODER_DIFF_SURROUNDINGS_H

#include "decoder/model/installation.h"

struct surroundings {
    struct note *process;
    struct installation installation;
    /* The modules from the first to the second came with the drivers, which start in the first
     * call. Each is 0 until it is known. */
    size_t program_modules, startup_modules;
    bool has_started; /* a call has returned */
    uint32_t calls_seen;
};

void surroundings_observe(struct surroundings *surroundings, const struct trace *trace,
                          const struct event *event);
void surroundings_free(struct surroundings *surroundings);

struct change {
    const char *subject; /* "loader", "driver", "library", "setting"... */
    char *name;          /* empty where there is only one of the subject */
    char *values[2];     /* NULL for a run that had none */
    bool is_context;
};

typedef VECTOR(struct change) change_list;

change_list find_changes(const struct surroundings *const surroundings[2],
                         const struct trace *const traces[2]);
void changes_free(change_list *changes);

#endif
