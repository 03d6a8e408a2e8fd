#include "shim/os/windows/wine.h"

#include <windows.h>

extern IMAGE_DOS_HEADER __ImageBase;

bool is_under_wine;

void wine_detect(void)
{
    is_under_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
}

void wine_prefer_tracer(void)
{
    if (is_under_wine)
        GetProcAddress((HMODULE)&__ImageBase, "cltrace_version");
}
