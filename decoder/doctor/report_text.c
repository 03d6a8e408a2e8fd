#include <stdarg.h>

#include "decoder/diagnose/finding_output.h"
#include "decoder/doctor/report.h"

enum { LABEL_WIDTH = 10, LONGEST_LINE = 2048 };

__attribute__((format(printf, 3, 4))) static void row(struct writer *out, const char *label,
                                                      const char *format, ...)
{
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    write_styled(out, STYLE_STRONG, label);
    write_spaces(out, LABEL_WIDTH - strlen(label));
    write_escaped_text(out, line);
    write_char(out, '\n');
}

static void write_program(struct writer *out, const struct surveyed_program *program)
{
    unsigned imports = 0;
    for (size_t id = 0; id < FN_COUNT; id++)
        imports += program->binary.imports[id];
    row(out, "program", "%s", program->path);
    if (!program->binary.bits)
        row(out, "", "  not a compiled program or library, so it has no imports to check");
    else if (!imports)
        row(out, "", "  imports no OpenCL function; `cltrace run` shows what it looks up later");
    else
        row(out, "", "  imports %u OpenCL function%s", imports, imports == 1 ? "" : "s");
    if (program->binary.is_foreign)
        row(out, "", "  %u-bit and not of this cltrace's architecture: it needs other drivers",
            program->binary.bits);
}

static void write_trouble(struct writer *out, const struct probe *probe)
{
    if (probe_died(probe))
        row(out, "", "  %s %s", probe->child.how, probe->step);
    else if (probe->load_error)
        row(out, "", "  cannot be loaded");
    else if (probe->finished && !probe->platforms.count)
        row(out, "", "  no platform");
}

static void write_loader(struct writer *out, const struct surveyed_loader *loader, bool is_used)
{
    const struct probe *probe = &loader->probe;
    row(out, "loader", "%s (%s)", loader->path, is_used ? "in use" : "not in use");
    if (loader->version)
        row(out, "", "  OpenCL %u.%u, %u-bit%s%s", VERSION_PARTS(loader->version),
            loader->binary.bits, probe->identity ? ", " : "",
            probe->identity ? probe->identity : "");
    for (size_t i = 0; i < probe->platforms.count; i++)
        row(out, "", "  lists %s", probe->platforms.items[i].name);
    write_trouble(out, probe);
}

static void write_platform(struct writer *out, const struct probed_platform *platform)
{
    row(out, "", "  platform %s: %s", platform->name, platform->version);
    if (!platform->devices.count)
        row(out, "", "    no device");
    for (size_t i = 0; i < platform->devices.count; i++) {
        const struct probed_device *device = &platform->devices.items[i];
        row(out, "", "    device %s%s%s: %s", device->name,
            *device->driver_version ? ", driver " : "", device->driver_version,
            device->builds    ? "builds a kernel"
            : device->failure ? device->failure
                              : "built no kernel");
    }
}

static void write_driver(struct writer *out, const struct surveyed_driver *driver)
{
    const struct probe *probe = &driver->probe;
    const char *library = probe->path ? probe->path : driver->text.library;
    row(out, "driver", "%s: %s", driver->source, library ? library : "no library");
    for (size_t i = 0; i < probe->platforms.count; i++)
        write_platform(out, &probe->platforms.items[i]);
    write_trouble(out, probe);
    if (probe_died(&driver->unmasked))
        row(out, "", "  Free Pascal's FP state: traps %s", driver->unmasked.step);
    else if (driver->unmasked.listed)
        row(out, "", "  Free Pascal's FP state: no trap");
}

void write_doctor(struct writer *out, const struct survey *survey, const struct findings *findings)
{
    if (survey->program.path)
        write_program(out, &survey->program);
    if (survey->header_version)
        row(out, "headers", "%s: OpenCL %u.%u", survey->header,
            VERSION_PARTS(survey->header_version));
    else
        row(out, "headers", "%s", survey->header ? survey->header : "none");
    if (survey->os != OS_WINDOWS)
        row(out, "link", "%s", survey->link && !survey->link_dangles ? survey->link : "none");
    if (!survey->loaders.count)
        row(out, "loader", "none");
    for (size_t i = 0; i < survey->loaders.count; i++)
        write_loader(out, &survey->loaders.items[i],
                     &survey->loaders.items[i] == survey_loader(survey));
    row(out, "vendors", "%s%s%s", survey->vendors, survey->vendors_variable ? ", from " : "",
        survey->vendors_variable ? survey->vendors_variable : "");
    for (size_t i = 0; i < survey->drivers.count; i++)
        write_driver(out, &survey->drivers.items[i]);
    write_char(out, '\n');
    write_findings(out, findings, false);
}
