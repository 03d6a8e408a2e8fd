/* Finds the drivers in the registry, where cl_khr_icd says they are. The system shows a 32-bit
 * process the 32-bit side of SOFTWARE. */
#include <stdlib.h>

#include "decoder/doctor/places.h"
#include "decoder/support/system_windows.h"

#define VENDORS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define CLASSES_KEY "SYSTEM\\CurrentControlSet\\Control\\Class\\"
#define DISPLAY_ADAPTERS "{4d36e968-e325-11ce-bfc1-08002be10318}"
#define SOFTWARE_COMPONENTS "{5c4c3332-344d-483c-8739-259e934c9cc8}"

static void add_driver(struct survey *survey, const char *source, const char *library)
{
    for (size_t i = 0; i < survey->drivers.count; i++)
        if (strcasecmp(survey->drivers.items[i].text.library, library) == 0)
            return;
    *VECTOR_PUSH(survey->drivers) = (struct surveyed_driver){
        .source = format_text("%s", source), .text.library = format_text("%s", library)};
}

/* Each value's name is a library, and data other than 0 turns it off. */
static void add_vendors(struct survey *survey)
{
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, VENDORS_KEY, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    LSTATUS status = ERROR_SUCCESS;
    for (DWORD i = 0; status == ERROR_SUCCESS || status == ERROR_MORE_DATA; i++) {
        char library[WINDOWS_PATH_SIZE];
        DWORD room = sizeof library, type = 0, is_off = 0, size = sizeof is_off;
        status = RegEnumValueA(key, i, library, &room, NULL, &type, (BYTE *)&is_off, &size);
        if (status == ERROR_SUCCESS && type == REG_DWORD && !is_off)
            add_driver(survey, survey->vendors, library);
    }
    RegCloseKey(key);
}

static const char *driver_value_name(void)
{
    BOOL is_32_on_64 = FALSE;
    IsWow64Process(GetCurrentProcess(), &is_32_on_64);
    return is_32_on_64 ? "OpenCLDriverNameWow" : "OpenCLDriverName";
}

static void add_devices(struct survey *survey, const char *class)
{
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, class, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    char device[MAX_PATH], library[WINDOWS_PATH_SIZE];
    for (DWORD i = 0; RegEnumKeyA(key, i, device, sizeof device) == ERROR_SUCCESS; i++) {
        DWORD size = sizeof library;
        char *source = format_text("HKLM\\%s\\%s", class, device);
        if (RegGetValueA(key, device, driver_value_name(), RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                         NULL, library, &size) == ERROR_SUCCESS)
            add_driver(survey, source, library);
        free(source);
    }
    RegCloseKey(key);
}

void find_drivers(struct survey *survey)
{
    survey->vendors = format_text("HKLM\\" VENDORS_KEY);
    const char *names = getenv("OCL_ICD_FILENAMES");
    for (; names && *(names += strspn(names, ";")); names += strcspn(names, ";")) {
        char *library = duplicate(names, strcspn(names, ";"));
        add_driver(survey, "OCL_ICD_FILENAMES", library);
        free(library);
    }
    add_devices(survey, CLASSES_KEY DISPLAY_ADAPTERS);
    add_devices(survey, CLASSES_KEY SOFTWARE_COMPONENTS);
    add_vendors(survey);
}
