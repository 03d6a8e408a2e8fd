/* Prints "ready PID PARENT", then the name of each signal that it gets, up to SIGTERM. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120 };

int main(void)
{
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGALRM);
    sigprocmask(SIG_BLOCK, &all, NULL);
    alarm(PATIENCE_SECONDS);
    setvbuf(stdout, NULL, _IONBF, 0);
    printf("ready %d %d\n", getpid(), getppid());
    for (int number = 0; number != SIGTERM;) {
        number = sigwaitinfo(&all, NULL);
        if (number > 0)
            printf("%s\n", sigabbrev_np(number));
    }
    return 0;
}
