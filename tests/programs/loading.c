/* Reaches OpenCL without linking it, in the way that the first argument names. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include "modes.h"

static void *open_library(const char *name, int flags)
{
    void *library = dlopen(name, RTLD_LAZY | flags);
    REQUIRE(library != NULL);
    return library;
}

static void print_platform(void *get_platforms, void *get_info)
{
    cl_platform_id platform;
    char name[256];
    REQUIRE(get_platforms && get_info);
    REQUIRE(((__typeof__(clGetPlatformIDs) *)get_platforms)(1, &platform, NULL) == CL_SUCCESS);
    ((__typeof__(clGetPlatformInfo) *)get_info)(platform, CL_PLATFORM_NAME, sizeof name, name,
                                                NULL);
    puts(name);
}

static void print_through(void *handle)
{
    print_platform(dlsym(handle, "clGetPlatformIDs"), dlsym(handle, "clGetPlatformInfo"));
}

static void each_library(char **names)
{
    for (; *names; names++)
        print_through(open_library(*names, RTLD_LOCAL));
}

static void versioned(char **names)
{
    void *library = open_library(names[0], RTLD_LOCAL);
    print_platform(dlvsym(library, "clGetPlatformIDs", "OPENCL_1.0"),
                   dlvsym(library, "clGetPlatformInfo", "OPENCL_1.0"));
    REQUIRE(!dlvsym(library, "clGetPlatformIDs", "OPENCL_9.9"));
}

static void global(char **names)
{
    open_library(names[0], RTLD_GLOBAL);
    print_through(RTLD_DEFAULT);
    print_through(RTLD_NEXT);
    print_through(open_library(NULL, 0));
}

static void only_load(char **names)
{
    open_library(names[0], RTLD_GLOBAL);
}

static void probe(void *handle, const char *name)
{
    void *found = dlsym(handle, name);
    const char *error = dlerror();
    printf("%s: %s, %s\n", name, found ? "found" : "absent", error ? error : "no error");
}

static void probes(char **names)
{
    probe(RTLD_DEFAULT, "clGetPlatformIDs");
    void *library = open_library(names[0], RTLD_GLOBAL);
    print_through(library);
    probe(library, "clRetainDevice");
    probe(RTLD_DEFAULT, "clRetainDevice");
    probe(RTLD_DEFAULT, "clGetDeviceIDs");
    probe(RTLD_NEXT, "clock");
    /* The first definition after this program is the C library's, or an interposer's. */
    REQUIRE(dlsym(RTLD_NEXT, "signal") == dlsym(RTLD_DEFAULT, "signal"));
}

static void *run_plugin(const char *name, int flags)
{
    void *plugin = open_library(name, flags);
    ((void (*)(void))dlsym(plugin, "print_platform"))();
    return plugin;
}

static void plugins(char **names)
{
    for (; *names; names++)
        run_plugin(*names, RTLD_LOCAL);
}

static void deepbind(char **names)
{
    run_plugin(names[0], RTLD_DEEPBIND);
}

static void reloaded(char **names)
{
    for (; *names; names++)
        dlclose(run_plugin(*names, RTLD_LOCAL));
}

int main(int argc, char **argv)
{
    static const struct mode modes[] = {
        {"dlopen", each_library}, {"dlvsym", versioned}, {"global", global},
        {"probes", probes},       {"plugins", plugins},  {"deepbind", deepbind},
        {"reloaded", reloaded},   {"load", only_load},   {0},
    };
    return run_mode(modes, argv);
}
