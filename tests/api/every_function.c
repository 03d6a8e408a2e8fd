/* usage: every_function PLATFORM current|earlier LOG
 * Calls each function that has that kind of signature once, on the mock platform of that name.
 * Prints a line of JSON for each call and callback, and writes to LOG what the mock's log must
 * hold. */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#define API_DEFINE_INVOKERS
#include "tests/api/every_function.h"
#include "tests/api/headers.h"
#include "tests/mock/log.h"
#include "tests/mock/mock.h"

static void *loader;
static unsigned callbacks_awaited;
static uint64_t data_awaited;

static uintptr_t note_callback(enum function_id id, const uint64_t *words)
{
    const struct api_function *callback = &api_functions[id];
    if (!callbacks_awaited-- || words[callback->param_count - 1] != data_awaited)
        errx(1, "%s was not expected, or has the wrong data", callback->name);
    fputs("{\"type\":\"callback\",", stdout);
    expect_arguments(stdout, callback, words, false);
    printf("\"function\":\"%s\"}\n", callback->name);
    return 0;
}

// clang-format off
#define WORD(row, c_type, name, shape) name,
#define FUNCTION(row, origin, traits, result, ...) \
    static uintptr_t API_CALL on_##row API_PARAMETERS(row, __VA_ARGS__) \
    { \
        return note_callback(FN_##row, (uint64_t[]){PP_EACH(WORD, PP_NOTHING, row, __VA_ARGS__)}); \
    }
#include "cltrace/api/functions/callbacks.def"
#undef FUNCTION
// clang-format on

/* The one whose parameters are those in the C type. */
static uintptr_t callback_of_type(const char *type)
{
    static const struct {
        const char *parameters;
        api_entry entry;
    } callbacks[] = {
        {"(const char *, const void *, size_t, void *)", (api_entry)on_context_notify},
        {"(cl_context, void *)", (api_entry)on_context_destructor},
        {"(cl_mem, void *)", (api_entry)on_mem_destructor},
        {"(cl_program, void *)", (api_entry)on_program_notify},
        {"(cl_event, cl_int, void *)", (api_entry)on_event_notify},
        {"(cl_command_queue, cl_uint, void **, void *)", (api_entry)on_svm_free},
        {"(void *)", (api_entry)on_native_kernel},
    };
    for (size_t i = 0; i < COUNT_OF(callbacks); i++) {
        if (strstr(type, callbacks[i].parameters))
            return (uintptr_t)callbacks[i].entry;
    }
    errx(1, "there is no callback of type %s", type);
}

#define EXPORT(name) ((__typeof__(name) *)dlsym(loader, #name))

static cl_platform_id find_platform(const char *wanted)
{
    cl_platform_id platform = NULL;
    char name[64] = "";
    EXPORT(clGetPlatformIDs)(1, &platform, NULL);
    EXPORT(clGetPlatformInfo)(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, wanted) != 0)
        errx(1, "the platform is not %s", wanted);
    return platform;
}

static api_entry find_function(cl_platform_id platform, const char *name)
{
    void *entry = dlsym(loader, name);
    if (!entry)
        entry = EXPORT(clGetExtensionFunctionAddressForPlatform)(platform, name);
    if (!entry)
        errx(1, "%s cannot be found", name);
    return (api_entry)entry;
}

static uint64_t call(const struct api_function *function, api_entry entry, uint64_t *words)
{
    for (int i = 0; i < function->param_count; i++) {
        if (meaning_of(function, i).role == ROLE_CALLBACK) {
            words[i] = callback_of_type(function->params[i].c_type);
            data_awaited = words[i + 1];
            callbacks_awaited++;
        }
    }
    /* A callback prints its line before this one is whole. */
    char *line = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&line, &size);
    if (!out)
        err(1, "open_memstream");
    expect_arguments(out, function, words, false);
    uint64_t result = api_invokers[function->id](entry, words);
    expect_result(out, function, result);
    expect_arguments(out, function, words, true);
    fclose(out);
    printf("{\"type\":\"call\",%s\"function\":\"%s\"}\n", line, function->name);
    free(line);
    if (callbacks_awaited)
        errx(1, "the callback of %s did not run", function->name);
    return result;
}

int main(int argc, char **argv)
{
    static api_entry found[FN_COUNT];
    FILE *log = argc == 4 ? fopen(argv[3], "w") : NULL;
    loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!log || !loader)
        errx(2, "usage: every_function PLATFORM current|earlier LOG");
    cl_platform_id platform = find_platform(argv[1]);
    bool wants_earlier = strcmp(argv[2], "earlier") == 0;

    /* All lookups come first, so that the calls under test are the trace's last. */
    for (size_t id = 0; id < FN_COUNT; id++) {
        const struct api_function *function = &api_functions[id];
        if (function->origin != ORIGIN_CALLBACK && wants_earlier == (function->before_version != 0))
            found[id] = find_function(platform, function->name);
    }
    for (size_t id = 0; id < FN_COUNT; id++) {
        uint64_t words[API_MAX_PARAMS] = {0};
        if (!found[id])
            continue;
        make_arguments(&api_functions[id], platform, words);
        uint64_t result = call(&api_functions[id], found[id], words);
        log_call(log, argv[1], &api_functions[id], words, result);
    }
    return fclose(log) != 0;
}
