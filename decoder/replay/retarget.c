/* Every recorded platform becomes the chosen one, and every device one of its devices. */
#include <ctype.h>
#include <stdlib.h>

#include "decoder/replay/machine.h"

enum {
    MOST_PLATFORMS = 64,
    PLATFORM_NAME = 0x0902,
    PLATFORM_VENDOR = 0x0903,
    CONTEXT_PLATFORM = 0x1084,
};
#define DEVICE_TYPE_ALL UINT32_MAX

static bool mentions(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static void choose(struct machine *machine)
{
    uintptr_t platforms[MOST_PLATFORMS] = {0};
    MACHINE_ASK(machine, clGetPlatformIDs, MOST_PLATFORMS, (uintptr_t)platforms, 0);
    struct writer *names = writer_open_memory();
    for (size_t i = 0; i < MOST_PLATFORMS && platforms[i] && !machine->device; i++) {
        char name[256] = "", vendor[256] = "";
        MACHINE_ASK(machine, clGetPlatformInfo, platforms[i], PLATFORM_NAME, sizeof name - 1,
                    (uintptr_t)name, 0);
        MACHINE_ASK(machine, clGetPlatformInfo, platforms[i], PLATFORM_VENDOR, sizeof vendor - 1,
                    (uintptr_t)vendor, 0);
        write_format(names, "%s'%s'", i ? ", " : "", name);
        if (!mentions(name, machine->platform_name) && !mentions(vendor, machine->platform_name))
            continue;
        machine->platform = platforms[i];
        if (MACHINE_ASK(machine, clGetDeviceIDs, platforms[i], DEVICE_TYPE_ALL, 1,
                        (uintptr_t)&machine->device, 0) != 0)
            write_text(names, " (no device)");
    }
    char *list = writer_close_to_text(names);
    if (!machine->device)
        machine_give_up(machine, "no platform with a device matches '%s'; this machine has %s",
                        machine->platform_name, list[0] ? list : "none");
    free(list);
}

/* Not before it is needed: the first call has to be the program's, in the program's FP state. */
static uintptr_t chosen_platform(struct machine *machine)
{
    if (!machine->device)
        choose(machine);
    return machine->platform;
}

static void widen_type(struct machine *machine, const struct plan_step *step, uint64_t *type)
{
    uint32_t count = 0;
    if (step->status == 0 && MACHINE_ASK(machine, clGetDeviceIDs, chosen_platform(machine), *type,
                                         0, 0, (uintptr_t)&count) != 0)
        *type = DEVICE_TYPE_ALL;
}

void retarget_arguments(struct machine *machine, const struct plan_step *step, uint64_t *words)
{
    if (step->function == FN_clGetDeviceIDs) {
        words[ARG_clGetDeviceIDs_platform] = chosen_platform(machine);
        widen_type(machine, step, &words[ARG_clGetDeviceIDs_device_type]);
    } else if (step->function == FN_clCreateContextFromType) {
        machine->properties[0] = CONTEXT_PLATFORM;
        machine->properties[1] = chosen_platform(machine);
        words[ARG_clCreateContextFromType_properties] = (uintptr_t)machine->properties;
        widen_type(machine, step, &words[ARG_clCreateContextFromType_device_type]);
    }
}

uint64_t retarget_answer(struct machine *machine, enum handle_kind kind, uint64_t answer)
{
    if (kind == KIND_platform)
        return chosen_platform(machine);
    return kind == KIND_device && !answer ? machine->device : answer;
}
