/* usage: on_terminal COMMAND...
 * Runs the command as the leader of a session on a new terminal, types standard input at it, and
 * then hangs up. The command keeps this program's standard output. */
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int terminal = -1;
    int status = 0;
    int output = dup(STDOUT_FILENO);
    pid_t child = argc > 1 ? forkpty(&terminal, NULL, NULL, NULL) : -1;
    if (child < 0)
        return 2;
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    char key = 0;
    while (read(STDIN_FILENO, &key, 1) == 1 && write(terminal, &key, 1) == 1)
        continue;
    close(terminal);
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
