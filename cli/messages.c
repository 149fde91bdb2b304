#include "messages.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_WAITING = 200, MESSAGE_SIZE = 4096 };

static struct waiting {
    pk_level level;
    char *text;
} waiting[MOST_WAITING];
static size_t waiting_count;
static bool quiet;
static volatile sig_atomic_t progress_shown;

void progress_clear(void)
{
    static const char erase[] = "\r\033[K";
    if (progress_shown)
        progress_shown = write(STDERR_FILENO, erase, sizeof erase - 1) < 0;
}

void messages_flush(void)
{
    progress_clear();
    for (size_t i = 0; i < waiting_count; i++) {
        fprintf(stderr, "profkit: %s: %s\n", waiting[i].level == PK_WARNING ? "warning" : "note", waiting[i].text);
        free(waiting[i].text);
    }
    waiting_count = 0;
}

/* Each repetition of a comparison would give the same advice. */
static void on_message(void *context, pk_level level, const char *text)
{
    (void)context;
    for (size_t i = 0; i < waiting_count; i++)
        if (strcmp(waiting[i].text, text) == 0)
            return;
    if (quiet && level == PK_NOTE)
        return;
    if (waiting_count == MOST_WAITING)
        messages_flush();
    waiting[waiting_count] = (struct waiting){.level = level, .text = strdup(text)};
    if (waiting[waiting_count].text)
        waiting_count++;
    else
        fprintf(stderr, "profkit: %s: %s\n", level == PK_WARNING ? "warning" : "note", text);
}

/* A name from the command line or a directory could hold a terminal's escapes. */
static char *printable(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7F || (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0))
            *at = '?';
    return text;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_show(const char *path, uint64_t done, uint64_t size)
{
    enum { PATH_SHOWN = 48 };
    static double next_time;
    double now = seconds_now();
    next_time = next_time > 0 ? next_time : now + 0.3;
    if (quiet || now < next_time || !isatty(STDERR_FILENO))
        return;
    next_time = now + 0.1;
    char name[PATH_SHOWN + 1];
    snprintf(name, sizeof name, "%s", path + (strlen(path) > PATH_SHOWN ? strlen(path) - PATH_SHOWN : 0));
    progress_shown = true;
    fprintf(stderr, "\r\033[Kreading %s: %.0f MB", printable(name), (double)done / 1e6);
    if (size)
        fprintf(stderr, ", %.0f%%", 100 * (double)done / (double)size);
}

void messages_attach(pk_options *options)
{
    pk_options_on_message(options, on_message, NULL);
}

void messages_quieten(void)
{
    quiet = true;
}

void print_note(const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    on_message(NULL, PK_NOTE, printable(text));
}

enum status fail(enum status status, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    messages_flush();
    fprintf(stderr, "profkit: error: %s\n", printable(text));
    return status;
}

enum status fail_with(pk_error *error)
{
    if (!error)
        return STATUS_DONE;
    /* A load is only cancelled when the output is an input, which has been said. */
    enum status status = pk_error_code(error) == PK_ERROR_CANCELLED
                             ? STATUS_FAILED
                             : fail(pk_error_code(error) == PK_ERROR_USAGE ? STATUS_USAGE : STATUS_FAILED, "%s",
                                    pk_error_message(error));
    pk_error_free(error);
    return status;
}
