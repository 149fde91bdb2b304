#include "output.h"

#include "messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *name; /* NULL for standard output */
static char target[PATH_MAX], temporary[PATH_MAX + 32];
static volatile sig_atomic_t has_temporary;
static int fd = -1, failure;

static void on_signal(int number)
{
    if (has_temporary)
        unlink(temporary);
    progress_clear(); /* NOLINT(bugprone-signal-handler): it only calls write() */
    signal(number, SIG_DFL);
    raise(number);
}

void output_start(const char *path)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    name = path && strcmp(path, "-") != 0 ? path : NULL;
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        if (signal(stops[i], on_signal) == SIG_IGN)
            signal(stops[i], SIG_IGN);
    signal(SIGPIPE, SIG_IGN); /* a gate's verdict must outlive a reader that has had enough */
    signal(SIGXFSZ, SIG_IGN);
}

/* A device or a pipe is written as it is. A link is followed, and a file keeps its permissions. */
static int open_output(void)
{
    struct stat status;
    if (!name)
        return STDOUT_FILENO;
    bool exists = stat(name, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open(name, O_WRONLY | O_CLOEXEC);
    if (exists && access(name, W_OK) != 0)
        return -1;
    if (!(exists && realpath(name, target)))
        snprintf(target, sizeof target, "%s", name);
    const char *slash = strrchr(target, '/');
    snprintf(temporary, sizeof temporary, "%.*s.profkit-XXXXXX", slash ? (int)(slash + 1 - target) : 0, target);
    mode_t mask = umask(0);
    umask(mask);
    int opened = mkstemp(temporary);
    has_temporary = opened >= 0;
    if (has_temporary)
        fchmod(opened, exists ? status.st_mode & 0777 : 0666 & ~mask);
    return opened;
}

int output_write(void *context, const void *bytes, size_t size)
{
    (void)context;
    progress_clear();
    if (fd < 0 && !failure && (fd = open_output()) < 0)
        failure = errno;
    for (const char *at = bytes; size && !failure;) {
        ssize_t written = write(fd, at, size);
        if (written < 0 && errno != EINTR)
            failure = errno;
        at += written > 0 ? written : 0;
        size -= written > 0 ? (size_t)written : 0;
    }
    return failure;
}

enum status output_finish(pk_error *error)
{
    if (!error)
        output_write(NULL, "", 0);
    if (name && fd >= 0 && close(fd) != 0 && !failure)
        failure = errno;
    if (has_temporary && !error && !failure && rename(temporary, target) != 0)
        failure = errno;
    if (has_temporary && (error || failure))
        unlink(temporary);
    has_temporary = false;
    if (!failure)
        return fail_with(error);
    pk_error_free(error);
    if (failure == EPIPE) /* as with "| head" */
        return STATUS_DONE;
    return fail(STATUS_FAILED, "%s: cannot write: %s; check its directory, and the room on the disk",
                name ? name : "standard output", strerror(failure));
}

enum status output_finish_printed(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        failure = errno ? errno : EIO;
    return output_finish(NULL);
}

bool output_is_input(const char *path)
{
    struct stat output, input;
    bool is_stdin = strcmp(path, "standard input") == 0;
    if (!name || stat(name, &output) != 0 || !S_ISREG(output.st_mode) ||
        (is_stdin ? fstat(STDIN_FILENO, &input) : stat(path, &input)) != 0 || output.st_dev != input.st_dev ||
        output.st_ino != input.st_ino)
        return false;
    fail(STATUS_FAILED, "%s is an input, so -o will not replace it; name another file", name);
    return true;
}

const char *output_extension(void)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

bool output_is_terminal(void)
{
    return !name && isatty(STDOUT_FILENO);
}
