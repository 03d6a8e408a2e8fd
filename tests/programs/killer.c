/* killer MICROSECONDS PROGRAM...: sends SIGKILL that long after the mock driver's counter, in the
 * file that MOCK_COUNTER names, first moves. Prints the count. */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include "modes.h"

static uint64_t read_count(int file)
{
    uint64_t count = 0;
    REQUIRE(pread(file, &count, sizeof count, 0) == sizeof count);
    return count;
}

int main(int argc, char **argv)
{
    const char *path = getenv("MOCK_COUNTER");
    REQUIRE(argc > 2 && path);
    int counter = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
    REQUIRE(ftruncate(counter, sizeof(uint64_t)) == 0);
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    while (read_count(counter) == 0) {
        REQUIRE(waitpid(child, NULL, WNOHANG) == 0);
        usleep(100);
    }
    usleep((useconds_t)strtol(argv[1], NULL, 10));
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    printf("%llu\n", (unsigned long long)read_count(counter));
    return 0;
}
