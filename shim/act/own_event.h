/* For acts that follow a command after its enqueue has returned. */
#ifndef SHIM_ACT_OWN_EVENT_H
#define SHIM_ACT_OWN_EVENT_H

#include "shim/entry/call.h"

/* As call_proceed. Returns a reference of the shim's own to the command's event, or 0. */
uint64_t call_proceed_with_event(struct call *call);

#endif
