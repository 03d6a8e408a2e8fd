/* What an enqueue call asks the device to do. */
#ifndef DECODER_MODEL_COMMAND_WORK_H
#define DECODER_MODEL_COMMAND_WORK_H

#include "decoder/model/activity.h"
#include "decoder/model/device_memory.h"

/* Fills in the kind, sizes and bytes from the call's inputs. An unmap ends its mapping. */
void command_describe_work(struct device_command *command, const struct call *call,
                           struct device_memory *memory);
/* Where a map call that has returned put the memory. */
uint64_t call_mapped_address(const struct call *call);

#endif
