/* fp-trap: an unmasked floating-point exception fired in a driver, or was left waiting by one. */
#include <strings.h>

#include "decoder/diagnose/culprit.h"
#include "decoder/output/fp.h"

enum language { LANGUAGE_C, LANGUAGE_PASCAL, LANGUAGE_FORTRAN };

/* Free Pascal and Delphi set the obsolete infinity bit, and SetExceptionMask leaves it. */
enum { X87_INFINITY_CONTROL = 0x1000, X87_MASKS = 0x3f };

/* 0 on an architecture that has none. */
static unsigned x87_control_word(enum trace_arch arch, uint64_t fp)
{
    return arch == ARCH_X86_64 || arch == ARCH_I386 ? fp >> 32 & 0xffff : 0;
}

static bool masks_only_x87(enum trace_arch arch, uint64_t fp)
{
    return (x87_control_word(arch, fp) & X87_MASKS) == X87_MASKS && fp_unmasked(arch, fp);
}

static bool is_fortran_symbol(const struct symbol *symbol)
{
    const char *extension = symbol->file ? strrchr(symbol->file, '.') : NULL;
    if (extension && (extension[1] == 'f' || extension[1] == 'F'))
        return true;
    return symbol->function &&
           (strcmp(symbol->function, "MAIN__") == 0 || strstr(symbol->function, "_MOD_") ||
            strstr(symbol->function, "_gfortran"));
}

static bool has_module(const struct trace *trace, const char *prefix)
{
    const struct module *module;
    for (size_t i = 0; (module = trace_module(trace, i)); i++)
        if (strncmp(base_name(module->path), prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

/* A library alone proves little: any program may load libgfortran for its linear algebra, and a C
 * program may load Pascal's control word. Whose handler took the trap tells more. */
static enum language language_of(struct diagnosis *diagnosis, const struct fault *fault,
                                 const struct backtrace *stack, uint64_t site_address)
{
    const struct trace *trace = diagnosis->state.trace;
    const struct symbol *site = symbols_find(diagnosis->symbols, site_address, ADDRESS_RETURN);
    const struct symbol *handler =
        symbols_find(diagnosis->symbols, fault->last_handler, ADDRESS_EXACT);
    if (stack_mentions(stack, "_$$_") || (handler->function && strstr(handler->function, "_$$_")))
        return LANGUAGE_PASCAL;
    uint64_t fp = fault_field(fault, FIELD_fault_fp)->number;
    bool lacks_build_id = site->module && !site->module->build_id_size;
    bool has_own_handler = site->module && handler->module == site->module;
    if (x87_control_word(diagnosis->arch, fp) & X87_INFINITY_CONTROL
            ? trace_header(trace)->os == OS_WINDOWS || lacks_build_id || has_own_handler
            : masks_only_x87(diagnosis->arch, fp) && lacks_build_id && has_own_handler)
        return LANGUAGE_PASCAL;
    bool is_fortran = is_fortran_symbol(site) || is_fortran_symbol(handler) ||
                      (handler->module && strstr(handler->module->path, "libgfortran"));
    for (size_t i = 0; i < stack->depth; i++)
        is_fortran |= is_fortran_symbol(stack->frames[i]);
    if (!site->file && site->module == trace_module(trace, 0))
        is_fortran |= has_module(trace, "libgfortran");
    return is_fortran ? LANGUAGE_FORTRAN : LANGUAGE_C;
}

static void show_fix(struct diagnosis *diagnosis, struct finding *finding, enum language language)
{
    const struct trace *trace = diagnosis->state.trace;
    if (language == LANGUAGE_PASCAL) {
        finding_fix(finding, "Free Pascal and Delphi unmask these exceptions. Add the Math unit, "
                             "and before the first OpenCL call, in every thread that makes one:");
        finding_fix(finding, "  SetExceptionMask([exInvalidOp, exDenormalized, exZeroDivide, "
                             "exOverflow, exUnderflow, exPrecision]);");
    } else if (language == LANGUAGE_FORTRAN) {
        finding_fix(finding, "Build without -ffpe-trap, or before the first OpenCL call:");
        finding_fix(finding, "  call ieee_set_halting_mode(ieee_all, .false.)  ! ieee_exceptions");
    } else {
        finding_fix(finding, "Mask them before the first OpenCL call, and around every later one:");
        finding_fix(finding, "  %s",
                    trace_header(trace)->os == OS_WINDOWS ? "_controlfp(_MCW_EM, _MCW_EM);"
                                                          : "fedisableexcept(FE_ALL_EXCEPT);");
    }
    finding_fix(finding, "To try this with no rebuild, use 'cltrace run --mask-fp'.");
}

static uint64_t state_given_to_driver(const struct fault *fault)
{
    if (fault->driver_thread)
        return fault->driver_thread->fp;
    return fault->event.call ? fault->event.call->fp_before
                             : fault_field(fault, FIELD_fault_fp)->number;
}

static void show_states(struct diagnosis *diagnosis, struct finding *finding,
                        const struct fault *fault)
{
    enum trace_arch arch = diagnosis->arch;
    const struct driver_thread *thread = fault->driver_thread;
    uint64_t fp = state_given_to_driver(fault);
    finding_evidence(finding, "%s %s: %s.",
                     thread              ? "The thread inherited"
                     : fault->event.call ? "The program made the call with"
                                         : "The program's thread had",
                     WORDS(diagnosis, write_fp_registers, arch, fp),
                     WORDS(diagnosis, write_fp_control, arch, fp));
    if (masks_only_x87(arch, fp))
        finding_evidence(finding, "Only the x87 unit was masked, as by Set8087CW; SSE has masks of "
                                  "its own.");
    if (!thread)
        return;
    finding_add_call(finding, thread->started_in.index);
    finding_evidence(finding, "It keeps that state, so masking after %s is too late.",
                     words_mark(diagnosis, thread->started_in));
}

static struct finding *report(struct diagnosis *diagnosis, const struct fault *fault, uint64_t site)
{
    struct culprit culprit;
    culprit_find(&culprit, diagnosis, &fault->event, FIELD_fault_stack);
    const struct driver_thread *thread = fault->driver_thread;
    uint64_t fp = state_given_to_driver(fault);
    struct finding *finding =
        REPORT(diagnosis, fp_trap, SEVERITY_WARNING,
               "A floating-point exception trapped in %s, %s. Drivers expect these exceptions to "
               "be masked.",
               words_culprit(diagnosis, &culprit), words_place(diagnosis, &fault->event));
    show_fault(diagnosis, finding, fault, &culprit);
    show_states(diagnosis, finding, fault);
    if (fault->fate == FAULT_FATAL)
        blame_for_end(diagnosis, finding);
    else if (fault->fate == FAULT_CAUGHT)
        finding_evidence(finding, "The program caught it, which left the driver halfway through "
                                  "the call, perhaps holding locks.");
    else if (fault->in_handler)
        finding_evidence(finding, "The thread never left the signal handler.");
    else
        finding_evidence(finding, "A signal handler let the thread go on.");

    const char *forced = state_setting(&diagnosis->state, "CLTRACE_FP");
    if (forced && strncasecmp(forced + strspn(forced, " "), "unmask", strlen("unmask")) == 0) {
        finding_evidence(finding, "This run had --unmask-fp, as if a Free Pascal program called.");
    } else if (!fp_unmasked(diagnosis->arch, fp)) {
        finding_fix(finding, "All were masked at first, so the driver or a callback unmasked "
                             "them. Report that to its authors, with this trace.");
        return finding;
    }
    if (thread)
        site = thread->started_in.site;
    else if (fault->event.call)
        site = fault->event.call->site;
    else
        finding_fix(finding,
                    "The driver's own cleanup runs at exit, so keep them masked to the end.");
    show_fix(diagnosis, finding, language_of(diagnosis, fault, &culprit.stack, site));
    return finding;
}

static bool is_drivers_trap(struct diagnosis *diagnosis, const struct fault *fault)
{
    return fault_is_fp_trap(fault) && (fault->driver_thread || fault_is_drivers(diagnosis, fault));
}

struct history {
    uint64_t last_site;
    struct call_mark deferring; /* the latest call to leave an x87 exception waiting */
    uint64_t state_left;
};

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    struct history *history = memory;
    history->last_site = call->site;
    if (call->fp_before != call->fp_after && call->outcome == CALL_RETURNED &&
        fp_deferred(diagnosis->arch, call->fp_after) &&
        !fp_deferred(diagnosis->arch, call->fp_before)) {
        history->deferring = mark_of(call);
        history->state_left = call->fp_after;
    }
}

static void report_deferred(struct diagnosis *diagnosis, const struct history *history)
{
    enum trace_arch arch = diagnosis->arch;
    unsigned left = fp_deferred(arch, history->state_left);
    const struct fault *trap = left ? programs_last_trap(diagnosis) : NULL;
    if (!trap || trap->event.thread != history->deferring.thread ||
        !(left & fp_deferred(arch, fault_field(trap, FIELD_fault_fp)->number)))
        return;
    struct culprit culprit;
    culprit_find(&culprit, diagnosis, &trap->event, FIELD_fault_stack);
    struct finding *finding = REPORT(
        diagnosis, fp_trap, SEVERITY_ERROR,
        "%s returned with an unmasked x87 exception (%s) waiting, which trapped at the "
        "program's next x87 instruction.",
        words_mark(diagnosis, history->deferring), WORDS(diagnosis, write_fp_exceptions, left));
    finding_add_call(finding, history->deferring.index);
    finding_evidence(finding, "It returned with %s",
                     WORDS(diagnosis, write_fp_state, arch, history->state_left));
    show_fault(diagnosis, finding, trap, &culprit);
    blame_for_end(diagnosis, finding);
    show_fix(diagnosis, finding,
             language_of(diagnosis, trap, &culprit.stack, history->deferring.site));
}

/* Every trap has the same cause, so one finding tells of the first among the worst. */
static void conclude(struct diagnosis *diagnosis, void *memory)
{
    const struct history *history = memory;
    const struct faults *faults = &diagnosis->state.faults;
    const struct fault *worst = NULL;
    for (size_t i = 0; i < faults->all.count; i++)
        if (is_drivers_trap(diagnosis, faults->all.items[i]) &&
            (!worst || faults->all.items[i]->fate > worst->fate))
            worst = faults->all.items[i];
    if (!worst) {
        report_deferred(diagnosis, history);
        return;
    }
    struct finding *finding = report(diagnosis, worst, history->last_site);
    for (size_t i = 0; i < faults->all.count; i++) {
        const struct fault *fault = faults->all.items[i];
        if (fault == worst || !is_drivers_trap(diagnosis, fault))
            continue;
        finding->count++;
        if (fault->event.call && !call_is_callback(fault->event.call))
            finding_add_call(finding, fault->event.call->index);
    }
    if (finding->count > 1)
        finding_evidence(finding, "There were %" PRIu64 " traps in all.", finding->count);
}

const struct rule fp_trap_rule = {
    .memory_size = sizeof(struct history), .call = on_call, .conclude = conclude};
