/* Lets a program name regions of its trace, and pause recording. For C99 and C++, on Linux and
 * Windows. It needs no library, and does nothing in a program that is not being traced.
 *
 *     cltrace_region_begin("solve");
 *     ...
 *     cltrace_region_end();
 *
 * Other languages can look up `void cltrace_annotate(int what, const char *name)` themselves. */
#ifndef CLTRACE_ANNOTATE_H
#define CLTRACE_ANNOTATE_H

#ifdef _WIN32
#include <windows.h>
#else
#include <errno.h>
#endif

enum cltrace_annotation {
    CLTRACE_REGION_BEGIN = 1,
    CLTRACE_REGION_END = 2,
    CLTRACE_PAUSE = 3,
    CLTRACE_RESUME = 4
};

/* From here to cltrace_send is private. */
typedef void (*cltrace_receiver)(int what, const char *name);

#ifdef _WIN32
/* Not remembered, since the DLL can come and go. */
static inline cltrace_receiver cltrace_find_receiver(void)
{
    DWORD error = GetLastError();
    HMODULE tracer = GetModuleHandleA("OpenCL.dll");
    FARPROC found = tracer ? GetProcAddress(tracer, "cltrace_annotate") : NULL;
    SetLastError(error);
    return (cltrace_receiver)(void (*)(void))found;
}
#else
/* Weak, so that no C library needs -ldl. */
static void *cltrace_dlsym(void *scope, const char *name) __attribute__((weakref("dlsym")));
static char *cltrace_dlerror(void) __attribute__((weakref("dlerror")));

static inline cltrace_receiver cltrace_find_receiver(void)
{
    static void *found;
    static int has_looked;
    if (!__atomic_load_n(&has_looked, __ATOMIC_ACQUIRE) && cltrace_dlsym) {
        int error = errno;
        void *const everywhere = 0;
        void *address = cltrace_dlsym(everywhere, "cltrace_annotate");
        if (!address)
            cltrace_dlerror();
        __atomic_store_n(&found, address, __ATOMIC_RELAXED);
        __atomic_store_n(&has_looked, 1, __ATOMIC_RELEASE);
        errno = error;
    }
    return __extension__(cltrace_receiver) __atomic_load_n(&found, __ATOMIC_RELAXED);
}
#endif

static inline void cltrace_send(enum cltrace_annotation what, const char *name)
{
    cltrace_receiver receiver = cltrace_find_receiver();
    if (receiver)
        receiver((int)what, name);
}

/* Regions nest, and belong to the calling thread. The name's first 255 bytes are copied. */
static inline void cltrace_region_begin(const char *name)
{
    cltrace_send(CLTRACE_REGION_BEGIN, name);
}

/* Ends the calling thread's innermost region. */
static inline void cltrace_region_end(void)
{
    cltrace_send(CLTRACE_REGION_END, "");
}

/* For all threads, until cltrace_resume; pauses do not nest. Calls that create, build, retain or
 * release objects other than events are still recorded, so that later calls make sense. */
static inline void cltrace_pause(void)
{
    cltrace_send(CLTRACE_PAUSE, "");
}

static inline void cltrace_resume(void)
{
    cltrace_send(CLTRACE_RESUME, "");
}

#endif
