#include "shim/record/process.h"

#include <locale.h>

#include "cltrace/settings.h"
#include "shim/os/os.h"
#include "shim/record/note.h"
#include "shim/record/output_name.h"

enum { TEXTS_SIZE = 16 * 1024 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Traces are attached to public bug reports, so only what steers loaders and drivers is kept. */
static bool concerns_opencl(const char *variable)
{
    static const char *const prefixes[] = {"OCL_",
                                           "OPENCL_",
                                           "CL_",
                                           "CLTRACE_",
                                           "POCL_",
                                           "RUSTICL_",
                                           "CLOVER_",
                                           "CLVK_",
                                           "OCLGRIND_",
                                           "PYOPENCL_",
                                           "AMD_OCL_",
                                           "GPU_",
                                           "HSA_",
                                           "ROCR_VISIBLE_DEVICES=",
                                           "CUDA_VISIBLE_DEVICES=",
                                           "CUDA_CACHE_",
                                           "ZE_AFFINITY_MASK=",
                                           "NEOReadDebugKeys=",
                                           "IGC_",
                                           "LD_LIBRARY_PATH="};
    static const char *const secrets[] = {"TOKEN", "SECRET", "PASSW", "_KEY", RUN_ID_VARIABLE};
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        const char *found = strstr(variable, secrets[i]);
        if (found && found < variable + strcspn(variable, "="))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (starts_with(variable, prefixes[i]))
            return true;
    }
    return false;
}

static size_t gather_environment(char texts[TEXTS_SIZE])
{
    size_t used = 0;
    for (char **variable = os_environment(); variable && *variable; variable++) {
        size_t size = strlen(*variable) + 1;
        if (size <= TEXTS_SIZE - used && concerns_opencl(*variable)) {
            memcpy(texts + used, *variable, size);
            used += size;
        }
    }
    return used;
}

void process_describe(void)
{
    static char arguments[TEXTS_SIZE], environment[TEXTS_SIZE];
    char host[256], system[512];
    os_host_name(host, sizeof host);
    os_system_name(system, sizeof system);
    size_t arguments_size = os_arguments(arguments, sizeof arguments);
    size_t environment_size = gather_environment(environment);
    NOTE_WRITE(process, [FIELD_process_program] = field_text(os_program_name()),
               [FIELD_process_arguments] = field_bytes(arguments, arguments_size),
               [FIELD_process_directory] = field_text(os_start_directory()),
               [FIELD_process_host] = field_text(host), [FIELD_process_system] = field_text(system),
               [FIELD_process_parent_pid] = field_number(os_parent_id()),
               [FIELD_process_rank] = field_text(output_rank()),
               [FIELD_process_environment] = field_bytes(environment, environment_size),
               [FIELD_process_tracer_version] = field_text(CLTRACE_VERSION),
               [FIELD_process_numeric_locale] = field_text(setlocale(LC_NUMERIC, NULL)),
               [FIELD_process_decimal_point] = field_text(localeconv()->decimal_point));
}
