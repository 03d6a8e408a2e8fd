/* Why the text of an .icd file trips a loader. ocl-icd opens the file's first line, and the Khronos
 * loader the whole file. Both drop one final line feed and nothing else. */
#ifndef DECODER_DIAGNOSE_ICD_TEXT_H
#define DECODER_DIAGNOSE_ICD_TEXT_H

#include "decoder/diagnose/finding.h"

struct icd_text {
    char *library;    /* the name that was meant, for free(); NULL if there is none */
    const char *flaw; /* "is empty", to follow the file's name; NULL for a clean file */
};

struct icd_text icd_text_read(const char *bytes, size_t size);
/* Adds the fix for a flawed file. */
void finding_fix_icd_text(struct finding *finding, const char *path, const struct icd_text *text);

#endif
