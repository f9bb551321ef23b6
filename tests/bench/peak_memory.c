/* peak_memory COMMAND...: runs it without its output, and prints its peak resident bytes.
 *
 * A child of the benchmark itself would inherit the benchmark's own peak. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const pid_t child = argc > 1 ? fork() : -1;
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout) != NULL) {
            execv(argv[1], argv + 1);
        }
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0 ||
        getrusage(RUSAGE_CHILDREN, &usage) != 0) {
        return EXIT_FAILURE;
    }
    printf("%lld\n", 1024LL * usage.ru_maxrss);
    return EXIT_SUCCESS;
}
