/* Runs the program under sh, with files or a pseudo-terminal for its output. */
#include "support.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start(const char *command, int out, int err)
{
    const char *script = format("profkit() { %s '%s' \"$@\"; }\n%s", EMULATOR, PROGRAM, command);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    return child;
}

static int finish(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static char *drain(int descriptor)
{
    char *text = NULL, block[4096];
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (ssize_t got; (got = read(descriptor, block, sizeof block)) > 0;)
        assert_int_equal(fwrite(block, 1, (size_t)got, stream), got);
    assert_int_equal(fclose(stream), 0);
    close(descriptor);
    return keep(text, free);
}

static int unnamed_file(void)
{
    char name[] = "capture-XXXXXX";
    int descriptor = mkstemp(name);
    assert_int_equal(unlink(name), 0);
    return descriptor;
}

struct outcome run(const char *command, ...)
{
    FORMAT_ARGUMENTS(text, command);
    int out = unnamed_file(), err = unnamed_file(), status = finish(start(text, out, err));
    lseek(out, 0, SEEK_SET);
    lseek(err, 0, SEEK_SET);
    struct outcome outcome = {status, drain(out), drain(err)};
    /* A sanitizer exits with 1, as the program does on bad input. */
    assert_lacks(outcome.err, "Sanitizer");
    assert_lacks(outcome.err, "runtime error:");
    return outcome;
}

static struct outcome expect(int status, const char *command)
{
    struct outcome outcome = run("%s", command);
    if (outcome.status != status)
        fail_msg("status %d in place of %d from: %s\n%s", outcome.status, status, command, outcome.err);
    return outcome;
}

char *output(const char *command, ...)
{
    FORMAT_ARGUMENTS(text, command);
    return expect(0, text).out;
}

char *complaint(int status, const char *command, ...)
{
    FORMAT_ARGUMENTS(text, command);
    return expect(status, text).err;
}

char *on_terminal(int width, const char *command, ...)
{
    FORMAT_ARGUMENTS(text, command);
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    assert_int_equal(ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = (unsigned short)width}), 0);
    pid_t child = start(text, terminal, terminal);
    close(terminal);
    char *screen = drain(master);
    if (finish(child) != 0)
        fail_msg("%s failed:\n%s", text, screen);
    return replace(screen, "\r\n", "\n");
}

void need_tools(const char *names)
{
    if (run("for tool in %s; do command -v $tool || exit; done", names).status != 0)
        skip();
}
