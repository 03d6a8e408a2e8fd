/* A device's command in words, escaped. */
#ifndef DECODER_TIMELINE_COMMAND_TEXT_H
#define DECODER_TIMELINE_COMMAND_TEXT_H

#include "decoder/model/activity.h"
#include "decoder/output/writer.h"

/* The kernel's name, or else the function's without "clEnqueue". */
void write_command_name(struct writer *out, const struct device_command *command);
/* "global 1024x1024, local 16x16", "host-to-device, 1.50 MiB" */
void write_command_work(struct writer *out, const struct device_command *command);

#endif
