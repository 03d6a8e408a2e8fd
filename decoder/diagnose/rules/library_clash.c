/* library-clash: two copies of a library that is known to tolerate only one in a process. */
#include <ctype.h>
#include <strings.h>

#include "decoder/diagnose/culprit.h"

struct family {
    const char *title;
    const char *prefixes[2];
    const char *fix;
};

static bool belongs(const struct module *module, const struct family *family)
{
    const char *name = base_name(module->path);
    for (size_t i = 0; i < COUNT_OF(family->prefixes) && !module->is_tracer; i++) {
        size_t length = strlen(family->prefixes[i]);
        if (strncasecmp(name, family->prefixes[i], length) == 0 &&
            !isalpha((unsigned char)name[length]))
            return true;
    }
    return false;
}

static bool crashed_in(struct diagnosis *diagnosis, const struct family *family)
{
    const struct ending *ending = &diagnosis->state.ending;
    struct backtrace stack = {0};
    if (ending->fault.note && strcmp(ending->fault.note->fields[FIELD_fault_signal].text, "SIGFPE"))
        backtrace_of_note(&stack, diagnosis->symbols, ending->fault.note, FIELD_fault_stack);
    else if (ending->exit.note)
        backtrace_of_note(&stack, diagnosis->symbols, ending->exit.note, FIELD_exit_stack);
    /* Further out, a loader is on the stack of every call. */
    for (size_t i = 0, modules = 0; i < stack.depth && modules < 2; i++) {
        const struct module *module = stack.frames[i]->module;
        if (module && belongs(module, family))
            return true;
        modules += i == 0 || module != stack.frames[i - 1]->module;
    }
    return false;
}

static void check_family(struct diagnosis *diagnosis, const struct family *family)
{
    const struct module *first = NULL, *module;
    for (size_t i = 0; (module = trace_module(diagnosis->state.trace, i)); i++) {
        if (!belongs(module, family))
            continue;
        first = first ? first : module;
        if (strcmp(first->path, module->path) != 0)
            break;
    }
    if (!module)
        return;
    struct finding *finding =
        REPORT(diagnosis, library_clash, SEVERITY_WARNING,
               "Two copies of %s are in the process, %s and %s. Calls meant for one can reach the "
               "other.",
               family->title, first->path, module->path);
    if (diagnosis->end_is_explained && crashed_in(diagnosis, family)) {
        finding_evidence(finding, "The process died in one of them.");
        blame_for_end(diagnosis, finding);
    }
    finding_fix(finding, "%s", family->fix);
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    (void)memory;
    static const struct family families[] = {
        {"LLVM",
         {"libLLVM", "LLVM-C"},
         "Use drivers and libraries that were built with the same LLVM, or leave one driver out "
         "by pointing OCL_ICD_VENDORS at a folder with only the .icd file that you need."},
        {"the OpenCL loader",
         {"libOpenCL", "OpenCL.dll"},
         "Have every part of the program use one libOpenCL: remove the bundled copy, or take its "
         "folder out of the library search path."},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        check_family(diagnosis, &families[i]);
}

const struct rule library_clash_rule = {.conclude = conclude};
