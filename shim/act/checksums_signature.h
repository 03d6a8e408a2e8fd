/* What a kernel's parameters are. Drivers need tell only of a program that was built with
 * -cl-kernel-arg-info, and give a typedef's name and not its meaning. The shim learns the rest by
 * building copies of its own, so the program's builds stay exactly as they were. */
#ifndef SHIM_ACT_CHECKSUMS_SIGNATURE_H
#define SHIM_ACT_CHECKSUMS_SIGNATURE_H

#include "shim/act/checksums_survey.h"
#include "shim/entry/library.h"

enum { MAX_ARGUMENTS = 256, PARAMETER_NAME_SIZE = 48, KERNEL_NAME_SIZE = 256 };

/* All zeros where nothing is known. */
struct parameter {
    char name[PARAMETER_NAME_SIZE];
    struct element element;
    bool is_read_only;
    bool is_value; /* so not memory, whatever its bits look like */
};

struct signature {
    struct signature *next;
    char kernel_name[KERNEL_NAME_SIZE];
    struct parameter parameters[MAX_ARGUMENTS];
};

/* Those of all the kernels in this kernel's program, which runs on the queue. */
struct signature *signatures_learn(struct library *library, uint64_t queue, uint64_t kernel);
void signatures_free(struct signature *list);
/* NULL if the list lacks it. */
const struct signature *signatures_find(const struct signature *list, struct library *library,
                                        uint64_t kernel);

#endif
