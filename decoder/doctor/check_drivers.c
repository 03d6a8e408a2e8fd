#include <string.h>

#include "decoder/diagnose/load_error.h"
#include "decoder/diagnose/packages.h"
#include "decoder/doctor/checks.h"

enum { QUOTED_LINES = 12 };

struct check {
    const struct survey *survey;
    struct findings *findings;
    const struct surveyed_loader *loader; /* NULL unless it could be asked for its platforms */
    enum severity loss; /* of a driver that programs do not get: an error if they get no other */
};

static bool lists(const struct probe *loader, const struct probed_platform *platform)
{
    for (size_t i = 0; i < loader->platforms.count; i++)
        if (strcmp(loader->platforms.items[i].name, platform->name) == 0 &&
            strcmp(loader->platforms.items[i].version, platform->version) == 0)
            return true;
    return false;
}

static bool reaches_programs(const struct check *check, const struct surveyed_driver *driver)
{
    if (!driver->probe.platforms.count)
        return false;
    return check->loader ? lists(&check->loader->probe, driver->probe.platforms.items)
                         : !driver->text.flaw && !driver->is_misnamed;
}

static size_t usable_devices(const struct check *check)
{
    size_t count = 0;
    for (size_t i = 0; i < check->survey->drivers.count; i++) {
        const struct surveyed_driver *driver = &check->survey->drivers.items[i];
        for (size_t j = 0; reaches_programs(check, driver) && j < driver->probe.platforms.count;
             j++)
            count += driver->probe.platforms.items[j].devices.count;
    }
    return count;
}

static void quote_output(struct finding *finding, const struct probe *probe)
{
    if (*probe->child.output) {
        finding_evidence(finding, "It printed:");
        finding_quote(finding, probe->child.output, QUOTED_LINES);
    }
}

/* False if the file is as it should be. */
static bool check_file(const struct check *check, const struct surveyed_driver *driver)
{
    struct finding *finding = NULL;
    bool is_harmless = reaches_programs(check, driver);
    enum severity severity = is_harmless ? SEVERITY_NOTE : check->loss;
    if (driver->unreadable) {
        finding = findings_add(check->findings, FINDING_icd_load_failed, severity,
                               "%s cannot be read: %s.", driver->source, driver->unreadable);
        finding_fix(finding, "Make it a file that every user can read, or remove it.");
    } else if (driver->is_misnamed) {
        finding = findings_add(check->findings, FINDING_icd_load_failed, severity,
                               "Loaders pass over %s because of its name.", driver->source);
        finding_fix(finding, "Rename it so that it ends in .icd, in lower case.");
    } else if (driver->text.flaw) {
        finding = findings_add(check->findings, FINDING_icd_load_failed, severity, "%s %s.",
                               driver->source, driver->text.flaw);
        finding_fix_icd_text(finding, driver->source, &driver->text);
    }
    if (finding && is_harmless)
        finding_evidence(finding, "The loader in use lists this driver's platform all the same.");
    else if (finding && driver->probe.platforms.count)
        finding_evidence(finding, "The driver itself, %s, loads.", driver->text.library);
    return finding;
}

static void report_death(const struct check *check, const struct surveyed_driver *driver)
{
    const struct probe *probe = &driver->probe;
    enum finding_kind kind = probe->child.end == CHILD_HUNG     ? FINDING_unfinished_call
                             : probe->child.end == CHILD_EXITED ? FINDING_driver_exit
                                                                : FINDING_driver_crash;
    struct finding *finding =
        findings_add(check->findings, kind, SEVERITY_ERROR, "The driver %s %s %s.",
                     driver->text.library, probe->child.how, probe->step);
    if (!probe->listed && !driver->is_misnamed && !driver->text.flaw)
        finding_evidence(finding,
                         "Loaders start every driver, so this stops every OpenCL program.");
    quote_output(finding, probe);
    finding_fix(finding, "Update or reinstall the driver. To do without it, take it out of %s.",
                driver->source);
    if (probe->child.end == CHILD_HUNG)
        finding_fix(finding, "If it is only slow, give doctor a longer --timeout.");
}

static void check_loading(const struct check *check, const struct surveyed_driver *driver,
                          bool file_is_flawed)
{
    const struct probe *probe = &driver->probe;
    const char *library = driver->text.library;
    struct finding *finding = NULL;
    if (probe_died(probe)) {
        report_death(check, driver);
    } else if (probe->load_error) {
        finding = findings_add(check->findings, FINDING_icd_load_failed, check->loss,
                               "%s names %s, which cannot be loaded.", driver->source, library);
        finding_evidence(finding, "%s", probe->load_error);
        finding_fix(
            finding, "%s",
            check->survey->os == OS_WINDOWS
                ? "Reinstall the driver. If it was removed on purpose, remove that entry too."
                : load_error_fix(library, probe->load_error));
    } else if (probe->is_not_driver) {
        finding =
            findings_add(check->findings, FINDING_icd_load_failed, check->loss,
                         "%s names %s, which is not an OpenCL driver.", driver->source, library);
        finding_evidence(finding, "It has no clIcdGetPlatformIDsKHR.");
        finding_fix(finding, "Name the vendor's own library there, not a loader or a helper.");
    } else if (!probe->platforms.count) {
        finding = findings_add(check->findings, FINDING_no_platform, SEVERITY_NOTE,
                               "The driver %s loads, but offers no platform.", library);
        if (probe->refusal)
            finding_evidence(finding, "%s.", probe->refusal);
        quote_output(finding, probe);
        finding_fix(finding, "If its hardware is here, check that its kernel module is loaded and "
                             "of the same version. If not, nothing is wrong.");
    } else if (check->loader && !file_is_flawed && !reaches_programs(check, driver)) {
        finding = findings_add(check->findings, FINDING_icd_load_failed, check->loss,
                               "The driver %s works alone, but the loader %s does not list it.",
                               library, check->loader->path);
        quote_output(finding, &check->loader->probe);
        finding_fix(finding,
                    "Check that this loader reads %s. OCL_ICD_DEBUG=7 (ocl-icd) or "
                    "OCL_ICD_ENABLE_TRACE=1 (the Khronos loader) makes it say what it does.",
                    driver->source);
    }
}

static void check_devices(const struct check *check, const struct probe *probe,
                          const struct probed_platform *platform)
{
    for (size_t i = 0; i < platform->devices.count; i++) {
        const struct probed_device *device = &platform->devices.items[i];
        if (!device->failure)
            continue;
        struct finding *finding = findings_add(
            check->findings, FINDING_build_failed, SEVERITY_WARNING,
            "The device %s of %s cannot build a one-line kernel.", device->name, platform->name);
        finding_evidence(finding, "%s.", device->failure);
        finding_quote(finding, device->log, QUOTED_LINES);
        quote_output(finding, probe);
        finding_fix(finding, "Update or reinstall %s and the compiler that it uses.", probe->path);
    }
}

static void check_traps(const struct check *check, const struct surveyed_driver *driver)
{
    const struct probe *probe = &driver->unmasked;
    if (!probe_died(probe))
        return;
    struct finding *finding = findings_add(
        check->findings, FINDING_fp_trap_risk, SEVERITY_WARNING,
        "The driver %s traps under Free Pascal's floating-point state.", driver->text.library);
    finding_evidence(finding, "With invalid, zero-divide and overflow unmasked, it %s %s.",
                     probe->child.how, probe->step);
    if (!probe->listed)
        finding_evidence(finding, "Loaders start every driver, so this also hits programs that "
                                  "want another one.");
    finding_fix(finding, "Programs that leave them masked, as C programs do, need nothing.");
    finding_fix(finding, "In Free Pascal and Delphi, use the Math unit and call this before the "
                         "first OpenCL call:");
    finding_fix(finding, "  SetExceptionMask([exInvalidOp, exDenormalized, exZeroDivide, "
                         "exOverflow, exUnderflow, exPrecision]);");
    finding_fix(finding, "To try that without a rebuild: cltrace run --mask-fp -- PROGRAM");
}

static void check_together(const struct check *check)
{
    const struct surveyed_loader *loader = survey_loader(check->survey);
    if (!loader || !probe_died(&loader->probe))
        return;
    for (size_t i = 0; i < check->survey->drivers.count; i++)
        if (probe_died(&check->survey->drivers.items[i].probe))
            return;
    bool is_clash = strstr(loader->probe.child.output, "LLVM");
    struct finding *finding =
        findings_add(check->findings, is_clash ? FINDING_library_clash : FINDING_driver_crash,
                     SEVERITY_ERROR, "The loader %s %s %s, though no driver did so alone.",
                     loader->path, loader->probe.child.how, loader->probe.step);
    quote_output(finding, &loader->probe);
    finding_fix(finding, "Drivers may clash in one process. Point OCL_ICD_VENDORS at a folder with "
                         "only the .icd file that you need, and unset OPENCL_LAYERS.");
}

static void report_no_device(const struct check *check)
{
    const struct survey *survey = check->survey;
    struct finding *finding =
        findings_add(check->findings, FINDING_no_platform, SEVERITY_ERROR, "%s",
                     survey->drivers.count ? "No registered driver gives programs a device."
                                           : "No OpenCL driver is registered.");
    if (survey->vendors_error)
        finding_evidence(finding, "%s cannot be read: %s.", survey->vendors, survey->vendors_error);
    else if (!survey->drivers.count)
        finding_evidence(finding, "%s has no %s.", survey->vendors,
                         survey->os == OS_WINDOWS ? "driver" : ".icd file");
    if (survey->vendors_variable)
        finding_fix(finding, "%s hides the drivers that are installed elsewhere; try without it.",
                    survey->vendors_variable);
    if (survey->os == OS_LINUX && check->loader && check->loader->probe.platforms.count)
        finding_fix(finding, "A GPU needs access to its files in /dev, often through the render or "
                             "video group. Mesa's Rusticl may also need RUSTICL_ENABLE.");
    finding_fix_install_on(finding, survey->os, PACKAGE_DRIVER);
}

void check_drivers(const struct survey *survey, struct findings *findings)
{
    const struct surveyed_loader *loader = survey_loader(survey);
    struct check check = {.survey = survey, .findings = findings};
    if (loader && loader->probe.finished && loader->probe.listed)
        check.loader = loader;
    size_t devices = usable_devices(&check);
    check.loss = devices ? SEVERITY_WARNING : SEVERITY_ERROR;
    for (size_t i = 0; i < survey->drivers.count; i++) {
        const struct surveyed_driver *driver = &survey->drivers.items[i];
        bool file_is_flawed = check_file(&check, driver);
        if (driver->text.library)
            check_loading(&check, driver, file_is_flawed);
        for (size_t j = 0; j < driver->probe.platforms.count; j++)
            check_devices(&check, &driver->probe, &driver->probe.platforms.items[j]);
        check_traps(&check, driver);
    }
    check_together(&check);
    /* A loader may know drivers of its own, and an error above is the better explanation. */
    bool has_own = !survey->drivers.count && check.loader && loader->probe.platforms.count;
    if (!devices && !has_own && !findings_have_error(findings))
        report_no_device(&check);
}
