/* fp-state-changed and fp-trap-risk: what a call that returned did to its caller's FP state. */
#include "decoder/diagnose/culprit.h"
#include "decoder/output/fp.h"

/* The latest change that unmasked exceptions, which a trap in the program's code may come from. */
struct unmasking {
    const struct group *group;
    unsigned exceptions;
};

static void check_control(struct diagnosis *diagnosis, struct unmasking *unmasking,
                          const struct call *call)
{
    enum trace_arch arch = diagnosis->arch;
    uint64_t after = fp_control_bits(arch, call->fp_after);
    if (fp_control_bits(arch, call->fp_before) == after)
        return;
    struct group *group =
        group_start(diagnosis, FINDING_fp_state_changed, call, call->function->id, after);
    if (!group)
        return;
    unsigned unmasked = fp_unmasked(arch, call->fp_after) & ~fp_unmasked(arch, call->fp_before);
    if (unmasked)
        *unmasking = (struct unmasking){group, unmasked};
    struct finding *finding = group->finding =
        REPORT(diagnosis, fp_state_changed, SEVERITY_WARNING,
               "%s changed the caller's floating-point mode to: %s. The program's own arithmetic "
               "now behaves differently.",
               words_call(diagnosis, call), WORDS(diagnosis, write_fp_control, arch, after));
    finding_evidence(finding, "Before: %s",
                     WORDS(diagnosis, write_fp_state, arch, call->fp_before));
    finding_evidence(finding, "After:  %s", WORDS(diagnosis, write_fp_state, arch, call->fp_after));
    finding_evidence(finding, "Called from %s", words_site(diagnosis, call->site));
    finding_fix(finding, "Save the mode before the call and restore it afterwards (fegetenv and "
                         "fesetenv in C), and report it to the driver's vendor.");
}

/* Inexact, underflow and denormal are raised everywhere, and no runtime unmasks them. */
static void check_flags(struct diagnosis *diagnosis, const struct call *call)
{
    enum trace_arch arch = diagnosis->arch;
    unsigned raised = fp_raised(arch, call->fp_after) & ~fp_raised(arch, call->fp_before) &
                      ~fp_unmasked(arch, call->fp_before) &
                      (FP_INVALID | FP_ZERO_DIVIDE | FP_OVERFLOW);
    struct group *group =
        raised ? group_start(diagnosis, FINDING_fp_trap_risk, call, call->function->id, 0) : NULL;
    if (!group)
        return;
    struct finding *finding = group->finding =
        REPORT(diagnosis, fp_trap_risk, SEVERITY_NOTE,
               "%s raised a floating-point exception (%s). That is harmless here, but would kill "
               "a caller that unmasks it, such as a Free Pascal or Delphi program.",
               words_call(diagnosis, call), WORDS(diagnosis, write_fp_exceptions, raised));
    finding_evidence(finding, "The state went from %s to %s.",
                     WORDS(diagnosis, write_fp_registers, arch, call->fp_before),
                     WORDS(diagnosis, write_fp_registers, arch, call->fp_after));
    finding_fix(finding, "Keep exceptions masked around OpenCL calls. "
                         "'cltrace run --unmask-fp' shows which driver raises it.");
}

static void on_call(struct diagnosis *diagnosis, void *memory, const struct call *call)
{
    if (call->fp_before != call->fp_after && call->outcome == CALL_RETURNED) {
        check_control(diagnosis, memory, call);
        check_flags(diagnosis, call);
    }
}

static void conclude(struct diagnosis *diagnosis, void *memory)
{
    const struct unmasking *unmasking = memory;
    const struct fault *trap = unmasking->group ? programs_last_trap(diagnosis) : NULL;
    if (!trap || trap->event.thread != unmasking->group->first.thread ||
        !(fp_raised(diagnosis->arch, fault_field(trap, FIELD_fault_fp)->number) &
          unmasking->exceptions))
        return;
    struct finding *finding = unmasking->group->finding;
    struct culprit culprit;
    culprit_find(&culprit, diagnosis, &trap->event, FIELD_fault_stack);
    finding_extend(finding, " It then trapped, which ended the run.");
    show_fault(diagnosis, finding, trap, &culprit);
    blame_for_end(diagnosis, finding);
}

const struct rule fp_state_rule = {
    .memory_size = sizeof(struct unmasking), .call = on_call, .conclude = conclude};
