#include "decoder/diagnose/packages.h"

#include "cltrace/macros.h"

static const char *const installers[] = {
    "Debian, Ubuntu: apt install",
    "Fedora: dnf install",
    "openSUSE: zypper install",
    "Arch: pacman -S",
};

static const struct {
    const char *advice;
    const char *names[COUNT_OF(installers)];
} packages[] = {
    [PACKAGE_HEADERS] = {"Install the headers.",
                         {"opencl-headers", "opencl-headers", "opencl-headers", "opencl-headers"}},
    [PACKAGE_LINK] = {"Install the loader's development files.",
                      {"ocl-icd-opencl-dev", "OpenCL-ICD-Loader-devel (or ocl-icd-devel)",
                       "ocl-icd-devel", "ocl-icd"}},
    [PACKAGE_LOADER] = {"Install a current loader.",
                        {"ocl-icd-libopencl1", "OpenCL-ICD-Loader (or ocl-icd)", "libOpenCL1",
                         "ocl-icd"}},
    [PACKAGE_DRIVER] = {"Install your GPU vendor's OpenCL driver, PoCL for the CPU, or Mesa's.",
                        {"pocl-opencl-icd (or mesa-opencl-icd)", "pocl (or mesa-libOpenCL)",
                         "pocl (or Mesa-libRusticlOpenCL)", "pocl (or opencl-mesa)"}},
};

void finding_fix_install(struct finding *finding, enum package package)
{
    finding_fix(finding, "%s", packages[package].advice);
    for (size_t i = 0; i < COUNT_OF(installers); i++)
        finding_fix(finding, "  %s %s", installers[i], packages[package].names[i]);
}

void finding_fix_install_on(struct finding *finding, enum trace_os os, enum package package)
{
    if (os != OS_WINDOWS)
        finding_fix_install(finding, package);
    else if (package == PACKAGE_HEADERS || package == PACKAGE_LINK)
        finding_fix(finding, "Install a current OpenCL SDK.");
    else
        finding_fix(finding,
                    "Install the current graphics driver from your GPU's vendor. It brings "
                    "the OpenCL driver and the system's OpenCL.dll.");
}
