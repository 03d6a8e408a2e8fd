/* Calls that depend on the calling convention, the word size or the floating-point unit.
 * usage: client callback | wide-flags | wild | threads | pending-x87 */
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 4, CALLS_A_THREAD = 50000 };

static void CL_CALLBACK on_notice(const char *text, const void *details, size_t size, void *user)
{
    printf("%s %s\n", text, (const char *)user);
}

static int use_callback(void)
{
    return !clCreateContext(NULL, 0, NULL, on_notice, "world", NULL);
}

static int pass_wide_flags(void)
{
    cl_int status = CL_SUCCESS;
    clCreateBuffer(NULL, (cl_mem_flags)1 << 62 | CL_MEM_READ_ONLY, 12, NULL, &status);
    return status != CL_INVALID_VALUE;
}

static int pass_wild_pointer(void)
{
    return clSetKernelArg(NULL, 0, 4, (const void *)4096) | clFinish(NULL);
}

static void *make_calls(void *unused)
{
    for (cl_uint i = 0; i < CALLS_A_THREAD; i++)
        clSetKernelArg(NULL, i % 8, sizeof i, &i);
    return unused;
}

static int call_from_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, make_calls, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}

/* With an unmasked exception pending, any x87 instruction that waits would trap. */
static int call_with_x87_exception_pending(void)
{
#if defined(__x86_64__) || defined(__i386__)
    enum { CONTROL, STATUS, ENVIRONMENT_WORDS = 7, ZERO_DIVIDE = 0x04, SUMMARY = 0x8080 };
    uint32_t environment[ENVIRONMENT_WORDS];
    uint16_t before, after;
    __asm__ volatile("fnstenv %0" : "=m"(environment));
    environment[CONTROL] &= ~(uint32_t)ZERO_DIVIDE;
    environment[STATUS] |= ZERO_DIVIDE | SUMMARY;
    __asm__ volatile("fldenv %1; fnstsw %0" : "=m"(before) : "m"(environment));
    make_calls(NULL);
    __asm__ volatile("fnstsw %0; fninit" : "=m"(after));
    return before != after;
#else
    return 1;
#endif
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } modes[] = {{"callback", use_callback},
                 {"wide-flags", pass_wide_flags},
                 {"wild", pass_wild_pointer},
                 {"threads", call_from_threads},
                 {"pending-x87", call_with_x87_exception_pending}};
    for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0)
            return modes[i].run();
    }
    return 2;
}
