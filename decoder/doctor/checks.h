/* What is wrong with a surveyed installation. */
#ifndef DECODER_DOCTOR_CHECKS_H
#define DECODER_DOCTOR_CHECKS_H

#include "decoder/doctor/survey.h"

/* Each driver, and whether programs are left with a device. */
void check_drivers(const struct survey *survey, struct findings *findings);
/* Development files, loaders and the program, and how their versions fit the platforms'. */
void check_libraries(const struct survey *survey, struct findings *findings);

#endif
