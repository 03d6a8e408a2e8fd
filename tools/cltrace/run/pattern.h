/* The text of an output pattern, which is the same on every system. */
#ifndef TOOLS_CLTRACE_RUN_PATTERN_H
#define TOOLS_CLTRACE_RUN_PATTERN_H

#define SUFFIX ".cltrace"
#define DEFAULT_NAME "%n.%p" SUFFIX

/* With * for each %-code and a backslash before each of `special`; for free(). */
char *pattern_wildcard(const char *pattern, const char *special);
/* The pattern inside a folder whose name may hold percent signs; for free(). */
char *pattern_inside(const char *folder, char separator, const char *pattern);

#endif
