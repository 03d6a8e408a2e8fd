#include "shim/os/windows/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "shim/os/os.h"

const char *text_of_last_error(char text[ERROR_TEXT_SIZE])
{
    wchar_t wide[ERROR_TEXT_SIZE / 2];
    DWORD error = GetLastError();
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  error, 0, wide, COUNT_OF(wide), NULL);
    while (length && wcschr(L". \r\n", wide[length - 1]))
        length--;
    wide[length] = L'\0';
    if (!*text_narrow(wide, text, ERROR_TEXT_SIZE))
        snprintf(text, ERROR_TEXT_SIZE, "error %lu", error);
    return text;
}

/* A console takes bytes in its own code page, which is seldom UTF-8. */
static void write_to_stderr(const char *line)
{
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    wchar_t wide[OS_PATH_SIZE];
    DWORD mode, written;
    if (GetConsoleMode(errors, &mode))
        WriteConsoleW(errors, wide, (DWORD)wcslen(text_widen(line, wide, COUNT_OF(wide))), &written,
                      NULL);
    else
        WriteFile(errors, line, (DWORD)strlen(line), &written, NULL);
}

void os_message(const char *format, ...)
{
    struct os_errors errors = os_save_errors();
    char line[OS_PATH_SIZE] = "cltrace: ";
    char *end = line + strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, sizeof line - sizeof "cltrace: \r\n", format, arguments);
    va_end(arguments);
    for (; *end; end++) {
        if ((unsigned char)*end < ' ' || *end == '\177')
            *end = '?';
    }
    memcpy(end, "\r\n", sizeof "\r\n");
    write_to_stderr(line);
    os_restore_errors(errors);
}
