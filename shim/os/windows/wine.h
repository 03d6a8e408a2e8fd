/* Where Wine differs from Windows in a way that would cost records. */
#ifndef SHIM_OS_WINDOWS_WINE_H
#define SHIM_OS_WINDOWS_WINE_H

#include <stdbool.h>

/* Set once, when the DLL is loaded. */
extern bool is_under_wine;

void wine_detect(void);

/* Of two DLLs with one name, Windows finds the first that was loaded, and Wine the last that it
 * was asked about. Call this after asking about another OpenCL.dll. */
void wine_prefer_tracer(void);

#endif
