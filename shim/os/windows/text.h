/* Between the trace's UTF-8 and the system's UTF-16. What does not fit becomes empty. */
#ifndef SHIM_OS_WINDOWS_TEXT_H
#define SHIM_OS_WINDOWS_TEXT_H

#include <windows.h>

static inline char *text_narrow(const wchar_t *wide, char *text, size_t size)
{
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL))
        text[0] = '\0';
    return text;
}

static inline wchar_t *text_widen(const char *text, wchar_t *wide, size_t count)
{
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)count))
        wide[0] = L'\0';
    return wide;
}

enum { ERROR_TEXT_SIZE = 512 };

/* The system's words for GetLastError, without a full stop. */
const char *text_of_last_error(char text[ERROR_TEXT_SIZE]);

#endif
