/* A plug-in whose constructor calls OpenCL, and then waits for a thread that does. */
#include <pthread.h>

#include "marks.h"

static void *mark_on_thread(void *unused)
{
    mark(2);
    return NULL;
}

__attribute__((constructor)) static void on_load(void)
{
    pthread_t thread;
    mark(1);
    pthread_create(&thread, NULL, mark_on_thread, NULL);
    pthread_join(thread, NULL);
}
