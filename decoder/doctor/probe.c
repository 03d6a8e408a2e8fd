#include "decoder/doctor/probe.h"

#include <stdlib.h>
#include <string.h>

#include "decoder/doctor/child.h"

static void learn_of_device(struct probed_device *device, enum fact fact, const char *text)
{
    if (fact == FACT_DEVICE_VERSION)
        device->version = text;
    else if (fact == FACT_DRIVER_VERSION)
        device->driver_version = text;
    else if (fact == FACT_FAILURE)
        device->failure = text;
    else if (fact == FACT_LOG)
        device->log = text;
    else if (fact == FACT_BUILDS)
        device->builds = true;
}

static void learn_of_platform(struct probed_platform *platform, enum fact fact, const char *text)
{
    if (fact == FACT_PLATFORM_VERSION)
        platform->version = text;
    else if (fact == FACT_DEVICE)
        *VECTOR_PUSH(platform->devices) =
            (struct probed_device){.name = text, .version = "", .driver_version = "", .log = ""};
    else if (platform->devices.count)
        learn_of_device(&platform->devices.items[platform->devices.count - 1], fact, text);
}

static void learn(struct probe *probe, enum fact fact, const char *text)
{
    if (fact == FACT_STEP)
        probe->step = text;
    else if (fact == FACT_PATH)
        probe->path = text;
    else if (fact == FACT_LOAD_ERROR)
        probe->load_error = text;
    else if (fact == FACT_NOT_DRIVER)
        probe->is_not_driver = true;
    else if (fact == FACT_REFUSAL)
        probe->refusal = text;
    else if (fact == FACT_IDENTITY)
        probe->identity = text;
    else if (fact == FACT_LISTED)
        probe->listed = true;
    else if (fact == FACT_FINISHED)
        probe->finished = true;
    else if (fact == FACT_PLATFORM)
        *VECTOR_PUSH(probe->platforms) = (struct probed_platform){.name = text, .version = ""};
    else if (probe->platforms.count)
        learn_of_platform(&probe->platforms.items[probe->platforms.count - 1], fact, text);
}

struct probe probe_run(enum probe_kind kind, const char *library, uint64_t limit_ms)
{
    struct probe probe = {.child = child_probe(kind, library, limit_ms), .step = "while starting"};
    const char *report = probe.child.report;
    for (size_t at = 0; at < probe.child.report_size; at += strlen(report + at) + 1)
        if (report[at])
            learn(&probe, (enum fact)report[at], report + at + 1);
    return probe;
}

void probe_free(struct probe *probe)
{
    for (size_t i = 0; i < probe->platforms.count; i++)
        free(probe->platforms.items[i].devices.items);
    free(probe->platforms.items);
    free(probe->child.report);
    free(probe->child.output);
}
