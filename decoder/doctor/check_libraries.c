#include "decoder/diagnose/packages.h"
#include "decoder/doctor/checks.h"

static void check_development_files(const struct survey *survey, struct findings *findings)
{
    if (!survey->header)
        finding_fix_install(findings_add(findings, FINDING_missing_headers, SEVERITY_WARNING,
                                         "CL/cl.h was not found, so C and C++ programs that use "
                                         "OpenCL cannot be compiled. Built ones do not need it."),
                            PACKAGE_HEADERS);
    if (survey->link && !survey->link_dangles)
        return;
    struct finding *finding =
        findings_add(findings, FINDING_missing_headers, SEVERITY_WARNING,
                     "There is no libOpenCL.so, so linking with -lOpenCL fails, and so do programs "
                     "that load OpenCL by that name.");
    if (survey->link)
        finding_evidence(finding, "%s is a link to a file that is gone.", survey->link);
    finding_fix_install(finding, PACKAGE_LINK);
}

static void fix_old_loader(struct finding *finding, const struct survey *survey, unsigned needed)
{
    const struct surveyed_loader *used = survey_loader(survey);
    for (size_t i = 0; i < survey->loaders.count; i++) {
        const struct surveyed_loader *other = &survey->loaders.items[i];
        if (other != used && other->version >= needed && other->binary.bits == used->binary.bits) {
            finding_fix(finding, "It hides %s, which has OpenCL %u.%u. Remove it%s.", other->path,
                        VERSION_PARTS(other->version),
                        survey->os == OS_WINDOWS
                            ? ""
                            : ", or put that one's folder first in LD_LIBRARY_PATH");
            return;
        }
    }
    finding_fix_install_on(finding, survey->os, PACKAGE_LOADER);
}

static void check_imports(const struct survey *survey, struct findings *findings)
{
    const struct surveyed_program *program = &survey->program;
    struct finding *finding = NULL;
    unsigned needed = 0;
    for (size_t id = 0; id < FN_COUNT && program->loader; id++) {
        const struct api_function *function = &api_functions[id];
        if (!program->binary.imports[id] || program->binary.exports[id])
            continue;
        if (finding)
            finding->count++;
        else
            finding = findings_add(findings, FINDING_missing_function, SEVERITY_ERROR,
                                   "%s imports %s, which its loader %s lacks.", program->path,
                                   function->name, program->loader);
        if (function->extension)
            finding_evidence(finding, "Missing: %s, of %s", function->name, function->extension);
        else
            finding_evidence(finding, "Missing: %s, of OpenCL %u.%u", function->name,
                             VERSION_PARTS(function->version));
        needed = function->version > needed ? function->version : needed;
    }
    if (finding && needed)
        fix_old_loader(finding, survey, needed);
    else if (finding)
        finding_fix(finding, "Get it from clGetExtensionFunctionAddressForPlatform instead.");
}

/* False if programs get no loader. */
static bool check_loader(const struct survey *survey, struct findings *findings)
{
    const struct surveyed_program *program = &survey->program;
    const struct surveyed_loader *loader = survey_loader(survey);
    struct finding *finding = NULL;
    if (program->missing_loader)
        finding = findings_add(findings, FINDING_no_platform, SEVERITY_ERROR,
                               "%s cannot start: it needs a %u-bit %s, and none was found.",
                               program->path, program->binary.bits, program->missing_loader);
    else if (!loader)
        finding = findings_add(findings, FINDING_no_platform, SEVERITY_ERROR,
                               "No OpenCL loader (%s) is on the library search path.",
                               survey->os == OS_WINDOWS ? "OpenCL.dll" : "libOpenCL.so.1");
    else if (loader->probe.load_error)
        finding = findings_add(findings, FINDING_no_platform, SEVERITY_ERROR,
                               "The loader %s cannot be used: %s.", loader->path,
                               loader->probe.load_error);
    if (finding)
        finding_fix_install_on(finding, survey->os, PACKAGE_LOADER);
    return !finding;
}

static void check_program_fits(const struct surveyed_program *program,
                               const struct probed_platform *platform, struct findings *findings)
{
    struct finding *finding = NULL;
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *function = &api_functions[id];
        if (!program->binary.imports[id] || function->version <= platform_version(platform))
            continue;
        if (!finding)
            finding = findings_add(findings, FINDING_version_mismatch, SEVERITY_WARNING,
                                   "%s imports functions that are newer than the platform %s (%s). "
                                   "A call to one may crash there.",
                                   program->path, platform->name, platform->version);
        finding_evidence(finding, "%s is from OpenCL %u.%u", function->name,
                         VERSION_PARTS(function->version));
    }
    if (finding)
        finding_fix(finding, "Use another platform, unless the program checks the version first.");
}

/* Returns the platform's version if it has a device, and 0 otherwise. */
static unsigned check_platform(const struct survey *survey, const struct probed_platform *platform,
                               struct findings *findings)
{
    unsigned version = platform_version(platform);
    if (!version || !platform->devices.count)
        return 0;
    check_program_fits(&survey->program, platform, findings);
    if (version < survey->header_version)
        finding_fix(findings_add(findings, FINDING_version_mismatch, SEVERITY_NOTE,
                                 "The headers declare OpenCL %u.%u, but the platform %s has only "
                                 "%u.%u. Newer calls compile, and may crash there.",
                                 VERSION_PARTS(survey->header_version), platform->name,
                                 VERSION_PARTS(version)),
                    "Compile for it with -DCL_TARGET_OPENCL_VERSION=%u.", version);
    return version;
}

static void check_versions(const struct survey *survey, struct findings *findings)
{
    unsigned newest = 0;
    for (size_t i = 0; i < survey->drivers.count; i++) {
        const struct probe *probe = &survey->drivers.items[i].probe;
        for (size_t j = 0; j < probe->platforms.count; j++) {
            unsigned version = check_platform(survey, &probe->platforms.items[j], findings);
            newest = version > newest ? version : newest;
        }
    }
    if (survey->header_version && survey->header_version < newest)
        finding_fix_install(findings_add(findings, FINDING_version_mismatch, SEVERITY_NOTE,
                                         "%s declares only OpenCL %u.%u, and a platform has %u.%u.",
                                         survey->header, VERSION_PARTS(survey->header_version),
                                         VERSION_PARTS(newest)),
                            PACKAGE_HEADERS);

    const struct surveyed_loader *loader = survey_loader(survey);
    bool platform_is_newer = loader->version < newest;
    unsigned wanted = platform_is_newer ? newest : survey->header_version;
    if (loader->version < wanted)
        fix_old_loader(findings_add(findings, FINDING_version_mismatch,
                                    platform_is_newer ? SEVERITY_WARNING : SEVERITY_NOTE,
                                    "The loader %s has only OpenCL %u.%u, but %s %u.%u. Programs "
                                    "that use the newer functions will not link or run.",
                                    loader->path, VERSION_PARTS(loader->version),
                                    platform_is_newer ? "a platform has" : "the headers declare",
                                    VERSION_PARTS(wanted)),
                       survey, wanted);
}

void check_libraries(const struct survey *survey, struct findings *findings)
{
    /* On Windows they are wherever an SDK was unpacked. */
    if (survey->os != OS_WINDOWS)
        check_development_files(survey, findings);
    if (survey_loader(survey))
        check_imports(survey, findings);
    if (check_loader(survey, findings))
        check_versions(survey, findings);
}
