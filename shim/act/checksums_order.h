/* Waits for commands that the program would not have waited for, without ever waiting for the
 * program itself. To that end its act watches wait lists, user events and callbacks. */
#ifndef SHIM_ACT_CHECKSUMS_ORDER_H
#define SHIM_ACT_CHECKSUMS_ORDER_H

#include "shim/entry/library.h"

/* Whether the word can be a handle of the driver that made `known`, and so is safe to ask about. */
bool is_of_same_driver(struct thread *thread, uint64_t word, uint64_t known);

/* Why the shim must not wait for this command before the program has enqueued it, or NULL. */
const char *order_forbids_waiting(const struct call *call);

/* Waits for the event and releases it. NULL if its command completed, or else why it did not; it
 * may then still run. */
const char *order_await(struct library *library, uint64_t queue, uint64_t event);

#endif
