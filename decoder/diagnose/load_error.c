#include "decoder/diagnose/load_error.h"

#include <string.h>

const char *load_error_fix(const char *name, const char *error)
{
    size_t length = strlen(name);
    if (strchr(name, '$') || *name == '~')
        return "Write the path out in full: loaders expand neither ~ nor variables.";
    if (strstr(error, "ELFCLASS") || strstr(error, "not a valid Win32"))
        return "One of the driver and the program is 32-bit and the other 64-bit. Install the "
               "driver's build that matches the program.";
    if (strstr(error, "undefined symbol") || strstr(error, "version `"))
        return "The driver was built for other versions of the libraries that it found. Update "
               "them together, and look for old copies in LD_LIBRARY_PATH or beside the program.";
    if (strstr(error, "cannot open shared object") && strncmp(error, name, length) != 0)
        return "The driver is there, but the library that the error names is not. Install that "
               "library, or add its folder to LD_LIBRARY_PATH.";
    if (strstr(error, "Permission denied"))
        return "Let this user read the library and the folders above it.";
    if (strstr(error, "cannot open shared object"))
        return "Install the driver, or put its full path in the .icd file. If it was removed on "
               "purpose, remove the .icd file too.";
    return "Reinstall the driver, or remove its .icd file.";
}
