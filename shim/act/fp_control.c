/* CLTRACE_FP: runs each call under other exception masks. Threads that the driver creates
 * meanwhile inherit them. */
#include "shim/act/act.h"
#include "shim/arch/arch.h"
#include "shim/settings.h"

static bool unmasks;

static bool read_mode(void)
{
    const char *mode = setting_text(SETTING_fp);
    unmasks = mode && setting_is(mode, "unmask");
    if (!mode || unmasks || setting_is(mode, "mask"))
        return mode;
    setting_refuse(SETTING_fp, "mask or unmask");
    return false;
}

static bool is_drivers_code(const struct api_function *function)
{
    return function->origin != ORIGIN_CALLBACK;
}

static void run_under_masks(struct call *call)
{
    struct arch_fp_environment callers;
    arch_fp_save_and_mask(&callers);
    if (unmasks)
        arch_fp_unmask(&callers);
    call_proceed(call);
    arch_fp_restore(&callers);
}

const struct act act_fp_control = {read_mode, is_drivers_code, run_under_masks};
