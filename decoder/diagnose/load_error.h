/* What to do about a driver that could not be loaded. */
#ifndef DECODER_DIAGNOSE_LOAD_ERROR_H
#define DECODER_DIAGNOSE_LOAD_ERROR_H

/* `name` is what the loader asked for, and `error` the dynamic linker's answer. */
const char *load_error_fix(const char *name, const char *error);

#endif
