#include "shim/entry/signature.h"

#include <string.h>

#include "shim/entry/library.h"
#include "shim/opencl.h"

enum { MAX_OBJECTS = 32 };

static bool is_earlier_form(const struct api_function *row, const struct api_function *function)
{
    return row->before_version && strcmp(row->name, function->name) == 0;
}

static bool has_earlier_forms(const struct api_function *function)
{
    for (size_t id = 0; id < FN_COUNT; id++) {
        if (is_earlier_form(&api_functions[id], function))
            return true;
    }
    return false;
}

static const struct api_function *form_at(const struct api_function *function, uint32_t version)
{
    const struct api_function *chosen = function;
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *row = &api_functions[id];
        if (is_earlier_form(row, function) && version < row->before_version &&
            (chosen == function || row->before_version < chosen->before_version))
            chosen = row;
    }
    return chosen;
}

static uint32_t version_on_device(struct library *library, uintptr_t device, const char *extension)
{
    struct answer answer =
        library_ask(library, FN_clGetDeviceInfo, device, 0, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    const cl_name_version *listed = answer.bytes;
    uint32_t version = 0;
    for (size_t i = 0; i < answer.size / sizeof *listed; i++) {
        if (strncmp(listed[i].name, extension, sizeof listed[i].name) == 0)
            version = listed[i].version;
    }
    answer_free(answer);
    return version;
}

static uint32_t version_on_platform(struct library *library, uintptr_t platform,
                                    const char *extension)
{
    uintptr_t devices[MAX_OBJECTS] = {0};
    uint32_t version = 0;
    if (LIBRARY_STATUS(library, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MAX_OBJECTS,
                       WORD_OF(devices), 0))
        return 0;
    for (size_t i = 0; i < MAX_OBJECTS && devices[i] && !version; i++)
        version = version_on_device(library, devices[i], extension);
    return version;
}

/* A platform starts with a pointer to its dispatch table, which is in its driver. */
static bool provides(uintptr_t platform, api_entry target)
{
    struct address_range driver;
    return os_module_range((uintptr_t)target, &driver) &&
           (range_holds(driver, platform) || range_holds(driver, *(const uintptr_t *)platform));
}

const struct api_function *signature_in_driver(const struct api_function *function,
                                               api_entry target)
{
    if (!has_earlier_forms(function))
        return function;
    struct library *library = library_of(NULL);
    uintptr_t platforms[MAX_OBJECTS] = {0};
    if (LIBRARY_STATUS(library, clGetPlatformIDs, MAX_OBJECTS, WORD_OF(platforms), 0))
        return NULL;
    for (size_t i = 0; i < MAX_OBJECTS && platforms[i]; i++) {
        /* Other platforms are left alone: the program may not have started them. */
        if (platforms[1] && !provides(platforms[i], target))
            continue;
        uint32_t version = version_on_platform(library, platforms[i], function->extension);
        if (version)
            return form_at(function, version);
    }
    return NULL;
}
