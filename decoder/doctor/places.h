/* Where this system keeps the parts of OpenCL. Each function fills in its part of a survey, and
 * runs none of the code that it finds. */
#ifndef DECODER_DOCTOR_PLACES_H
#define DECODER_DOCTOR_PLACES_H

#include "decoder/doctor/survey.h"

/* Adds the file's imports and exports to those already marked. */
void binary_read(struct binary *binary, const char *path);

void find_program_libraries(struct surveyed_program *program, uint64_t limit_ms);
/* The loaders' paths and binaries, after the program's libraries. */
void find_loaders(struct survey *survey, uint64_t limit_ms);
/* The header's path and the link, after the loaders. */
void find_development_files(struct survey *survey);
/* The vendors, and the drivers' sources and texts, after the loaders. */
void find_drivers(struct survey *survey);

#endif
