/* For a program whose first argument picks one of its behaviours. */
#ifndef TESTS_PROGRAMS_MODES_H
#define TESTS_PROGRAMS_MODES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)

static inline void require(int holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "not true: %s\n", condition);
        exit(99);
    }
}

struct mode {
    const char *name;
    void (*run)(char **arguments);
};

/* `modes` ends with an empty one. */
static inline int run_mode(const struct mode *modes, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    while (modes->name && (!argv[1] || strcmp(modes->name, argv[1]) != 0))
        modes++;
    REQUIRE(modes->name != NULL);
    modes->run(argv + 2);
    return 0;
}

#endif
