#include <dlfcn.h>
#include <stdlib.h>

#include "decoder/doctor/places.h"
#include "decoder/support/memory.h"
#include "tools/cltrace/run/executable.h"
#include "tools/cltrace/run/untraced.h"

/* NULL if the tracer can be preloaded into it. */
static char *why_not_preloaded(const struct executable *executable, const char *subject)
{
    if (executable->privileged)
        return format_text("%s is setuid or otherwise privileged, so it ignores LD_PRELOAD; "
                           "trace a plain copy of it",
                           subject);
    if (executable->kind != EXECUTABLE_ELF)
        return NULL;
    if (!executable->interpreter)
        return format_text("%s is statically linked, so it ignores LD_PRELOAD; "
                           "trace a dynamically linked build",
                           subject);
    struct executable self = executable_find("/proc/self/exe");
    char *reason = NULL;
    if (executable->bits != self.bits)
        reason = format_text("%s is a %u-bit program and this cltrace is %u-bit; "
                             "use a %u-bit build of cltrace",
                             subject, executable->bits, self.bits, executable->bits);
    else if (executable->machine != self.machine)
        reason = format_text("%s is built for another processor; use a cltrace built for that one",
                             subject);
    executable_free(&self);
    return reason;
}

/* Loaders open no driver until their first call, so this runs none of a driver's code. */
static char *why_no_loader(void)
{
    if (dlopen("libOpenCL.so.1", RTLD_LAZY))
        return NULL;
    return format_text("no OpenCL loader was found (%s); install one, such as ocl-icd-libopencl1",
                       dlerror());
}

/* The dynamic linker refuses a loader without a symbol version, and names only the version. */
static char *why_loader_is_too_old(const char *name)
{
    const uint64_t limit_ms = 5000;
    char *path = executable_locate(name), *reason = NULL;
    struct surveyed_program program = {.path = path};
    if (path)
        binary_read(&program.binary, path);
    if (program.binary.bits)
        find_program_libraries(&program, limit_ms);
    for (size_t id = 0; id < FN_COUNT && program.loader && !reason; id++) {
        if (program.binary.imports[id] && !program.binary.exports[id])
            reason = format_text("%s imports %s, which its loader %s lacks; 'cltrace doctor "
                                 "PROGRAM' lists all that is missing, and the fix",
                                 name, api_functions[id].name, program.loader);
    }
    free(program.loader);
    free(program.missing_loader);
    free(path);
    return reason;
}

static char *why_no_call(const struct executable *executable, const char *program)
{
    if (executable->kind == EXECUTABLE_SCRIPT)
        return format_text("%s is a script, and neither its interpreter nor what it started made "
                           "an OpenCL call; if it resets LD_PRELOAD, put cltrace run inside it",
                           program);
    return format_text("%s made no OpenCL call, and nor did a child that kept LD_PRELOAD; "
                       "for a loader that is linked in or isolated by RTLD_DEEPBIND or dlmopen, "
                       "set OPENCL_LAYERS to the path of libcltrace.so",
                       program);
}

static char *why_interpreter_not_preloaded(const struct executable *script, const char *program)
{
    const char *name = script->env_command ? script->env_command : script->interpreter;
    struct executable interpreter = executable_find(name);
    char *subject = format_text("%s is a script whose interpreter, %s,", program, name);
    char *reason = why_not_preloaded(&interpreter, subject);
    free(subject);
    executable_free(&interpreter);
    return reason;
}

char *why_untraced(const char *program)
{
    struct executable executable = executable_find(program);
    char *reason = executable.kind == EXECUTABLE_SCRIPT
                       ? why_interpreter_not_preloaded(&executable, program)
                       : why_not_preloaded(&executable, program);
    if (!reason)
        reason = why_loader_is_too_old(program);
    if (!reason)
        reason = why_no_loader();
    if (!reason)
        reason = why_no_call(&executable, program);
    executable_free(&executable);
    return reason;
}
