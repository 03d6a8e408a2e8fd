#include "decoder/diagnose/finding_output.h"
#include "decoder/doctor/report.h"

static void json_version(struct json *json, unsigned version)
{
    if (!version) {
        json_null(json, "version");
        return;
    }
    write_format(json_begin_string(json, "version"), "%u.%u", VERSION_PARTS(version));
    json_end_string(json);
}

static const char *probe_state(const struct probe *probe)
{
    static const char *const deaths[] = {
        [CHILD_NOT_RUN] = "not-tried",
        [CHILD_EXITED] = "exited",
        [CHILD_KILLED] = "crashed",
        [CHILD_HUNG] = "hung",
    };
    if (!probe->finished)
        return deaths[probe->child.end];
    return probe->listed ? "ok" : "load-failed";
}

static void json_devices(struct json *json, const struct probed_platform *platform)
{
    json_begin_array(json, "devices");
    for (size_t i = 0; i < platform->devices.count; i++) {
        const struct probed_device *device = &platform->devices.items[i];
        json_begin_object(json, NULL);
        json_text(json, "name", device->name);
        json_text(json, "version", device->version);
        json_text(json, "driver_version", device->driver_version);
        json_bool(json, "builds", device->builds);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_probe(struct json *json, const struct probe *probe, bool with_devices)
{
    json_text(json, "state", probe_state(probe));
    json_begin_array(json, "platforms");
    for (size_t i = 0; i < probe->platforms.count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", probe->platforms.items[i].name);
        json_text(json, "version", probe->platforms.items[i].version);
        if (with_devices)
            json_devices(json, &probe->platforms.items[i]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_imports(struct json *json, const char *key, const struct binary *binary,
                         bool only_missing)
{
    json_begin_array(json, key);
    for (size_t id = 0; id < FN_COUNT; id++)
        if (binary->imports[id] && !(only_missing && binary->exports[id]))
            json_text(json, NULL, api_functions[id].name);
    json_end_array(json);
}

static void json_program(struct json *json, const struct surveyed_program *program)
{
    json_begin_object(json, "program");
    json_text(json, "path", program->path);
    json_text(json, "loader", program->loader);
    json_imports(json, "imports", &program->binary, false);
    json_imports(json, "missing", &program->binary, true);
    json_end_object(json);
}

static void json_loader(struct json *json, const struct surveyed_loader *loader, bool is_used)
{
    json_begin_object(json, NULL);
    json_text(json, "path", loader->path);
    json_bool(json, "in_use", is_used);
    json_text(json, "name", loader->probe.identity);
    json_version(json, loader->version);
    json_unsigned(json, "bits", loader->binary.bits);
    json_probe(json, &loader->probe, false);
    json_end_object(json);
}

static void json_driver(struct json *json, const struct surveyed_driver *driver)
{
    json_begin_object(json, NULL);
    json_text(json, "source", driver->source);
    json_text(json, "library", driver->text.library);
    json_text(json, "path", driver->probe.path);
    json_probe(json, &driver->probe, true);
    if (probe_died(&driver->unmasked) || driver->unmasked.listed)
        json_bool(json, "fp_traps", probe_died(&driver->unmasked));
    else
        json_null(json, "fp_traps");
    json_end_object(json);
}

void write_doctor_json(struct writer *out, const struct survey *survey,
                       const struct findings *findings)
{
    struct json *json = json_open(out);
    json_begin_object(json, NULL);
    json_findings(json, findings);
    if (survey->program.path)
        json_program(json, &survey->program);
    json_begin_object(json, "headers");
    json_text(json, "path", survey->header);
    json_version(json, survey->header_version);
    json_end_object(json);
    json_text(json, "link", survey->link_dangles ? NULL : survey->link);
    json_begin_array(json, "loaders");
    for (size_t i = 0; i < survey->loaders.count; i++)
        json_loader(json, &survey->loaders.items[i],
                    &survey->loaders.items[i] == survey_loader(survey));
    json_end_array(json);
    json_text(json, "vendors", survey->vendors);
    json_begin_array(json, "drivers");
    for (size_t i = 0; i < survey->drivers.count; i++)
        json_driver(json, &survey->drivers.items[i]);
    json_end_array(json);
    json_end_object(json);
    json_close(json);
}
