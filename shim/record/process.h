/* Writes the note that opens a trace: the program, its system and its OpenCL environment. */
#ifndef SHIM_RECORD_PROCESS_H
#define SHIM_RECORD_PROCESS_H

void process_describe(void);

#endif
