/* The packages that hold each part of an OpenCL installation. */
#ifndef DECODER_DIAGNOSE_PACKAGES_H
#define DECODER_DIAGNOSE_PACKAGES_H

#include "cltrace/format.h"
#include "decoder/diagnose/finding.h"

enum package { PACKAGE_HEADERS, PACKAGE_LINK, PACKAGE_LOADER, PACKAGE_DRIVER };

/* Adds what to install to the fix, a line for each distribution. */
void finding_fix_install(struct finding *finding, enum package package);
/* The same on Linux. Windows has it from the vendor. */
void finding_fix_install_on(struct finding *finding, enum trace_os os, enum package package);

#endif
