/* The archive's bin/NAME, which runs its libexec/NAME with its own loader and libraries, wherever it was unpacked. A
 * program can name its loader only by a fixed path, and a script would need a shell, so this is a static program. */
#define _XOPEN_SOURCE 700
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "profkit: error: %s: %s; unpack the whole archive, and link to its bin/profkit, not a copy\n", what,
            strerror(errno));
    exit(1);
}

static char *join(const char *top, const char *middle, const char *end)
{
    size_t size = strlen(top) + strlen(middle) + strlen(end) + 1;
    char *path = malloc(size);
    if (!path)
        fail(top);
    snprintf(path, size, "%s%s%s", top, middle, end);
    return path;
}

static void point_at(const char *variable, const char *top, const char *place)
{
    char *path = join(top, place, "");
    if (setenv(variable, path, 1) != 0)
        fail(variable);
    free(path);
}

/* Ends `path` at its last slash, and returns what followed that. */
static const char *cut_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash)
        return "";
    *slash = '\0';
    return slash + 1;
}

int main(int count, char **arguments)
{
    char top[PATH_MAX];
    /* The path that was given to execve(), which unlike /proc/self/exe needs nothing to be mounted. */
    const char *self = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    if (!realpath(self, top))
        fail(self);
    const char *name = cut_name(top);
    cut_name(top);

    point_at("GVBINDIR", top, "/lib/graphviz");
    point_at("GCONV_PATH", top, "/lib/gconv");
    point_at("FONTCONFIG_FILE", top, "/share/fonts.conf");
    point_at("XDG_CACHE_HOME", top, "/share"); /* for fontconfig, which has no other way to a cache that moves */

    char *start[] = {join(top, "/lib/ld.so", ""), "--inhibit-cache", "--library-path", join(top, "/lib", ""),
                     join(top, "/libexec/", name)};
    size_t started = sizeof start / sizeof *start;
    char **command = calloc(started + (size_t)count + 1, sizeof *command);
    if (!command)
        fail(name);
    memcpy(command, start, sizeof start);
    for (int i = 1; i < count; i++)
        command[started++] = arguments[i];
    execv(command[0], command);
    fail(command[0]);
}
