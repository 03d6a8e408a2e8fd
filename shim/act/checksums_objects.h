/* What checksums remember of the program's objects: the memory in each kernel's arguments, each
 * program's signatures, and the user events that have not been set. */
#ifndef SHIM_ACT_CHECKSUMS_OBJECTS_H
#define SHIM_ACT_CHECKSUMS_OBJECTS_H

#include "shim/act/checksums_signature.h"

enum argument_kind { ARGUMENT_OTHER, ARGUMENT_MEM, ARGUMENT_POINTER };

struct arguments {
    uint64_t words[MAX_ARGUMENTS];
    uint8_t kinds[MAX_ARGUMENTS];
};

/* The `set_up` of checksums' acts. */
bool checksums_are_on(void);

/* Leaves out memory objects that the program has released. False for an unknown kernel. */
bool objects_arguments(uint64_t kernel, struct arguments *arguments);
/* Lasts as long as the kernel. NULL if the driver will not list the program's kernels. */
const struct signature *objects_signature(struct library *library, uint64_t queue, uint64_t kernel);

/* A gate is a user event, and is closed from when a command waits for it until it is set. False
 * for any other event. */
bool objects_close_gate(uint64_t event);
bool objects_have_closed_gate(void);

#endif
