/* Errors, options and callbacks. profkit.h has the rules for errors, ownership and threads. */
#ifndef PROFKIT_CORE_H
#define PROFKIT_CORE_H

#include <stddef.h>
#include <stdint.h>

#define PK_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pk_error pk_error;
typedef struct pk_options pk_options;

typedef enum pk_code {
    PK_ERROR_INPUT = 1,    /* an input is missing, damaged, past a limit, or has nothing for the request */
    PK_ERROR_USAGE = 2,    /* a name, an option or an expression is wrong */
    PK_ERROR_OUTPUT = 3,   /* a write failed */
    PK_ERROR_MEMORY = 4,   /* an allocation failed */
    PK_ERROR_CANCELLED = 5 /* the progress callback asked to stop */
} pk_code;

typedef enum pk_level {
    PK_NOTE = 1,   /* advice or a caveat */
    PK_WARNING = 2 /* an input is damaged, so figures are missing */
} pk_level;

/* Takes a note or a warning: one line, without control characters, valid during the call. */
typedef void pk_message_fn(void *context, pk_level level, const char *text);

/* Follows a load. It is called with done = 0 as each file is opened, and then as its bytes are read; size is 0 if it
 * is not known. A result other than 0 cancels the load. */
typedef int pk_progress_fn(void *context, const char *path, uint64_t done, uint64_t size);

/* Takes output, which is valid during the call. Returns 0 if all of it was written, and otherwise an errno value. */
typedef int pk_write_fn(void *context, const void *bytes, size_t size);

/* The library's version, such as "1.0.0". The string is static. */
PK_API const char *pk_version(void);

/* What kind of error it is. */
PK_API pk_code pk_error_code(const pk_error *error);

/* What is wrong, where, and what to try. The string lives as long as the error. */
PK_API const char *pk_error_message(const pk_error *error);

/* Frees an error, and with it its message. */
PK_API void pk_error_free(pk_error *error);

/* Makes a set of options, all at their defaults. Fails only for want of memory. */
PK_API pk_error *pk_options_new(pk_options **options);

/* Sets an option under its command-line name, without the dashes, and copies the value. A switch takes "1" or "0".
 * NULL restores the default. Options that the command line can repeat, such as "match" and "fail-if", accumulate.
 * An unknown name or a bad value is PK_ERROR_USAGE and changes nothing. */
PK_API pk_error *pk_options_set(pk_options *options, const char *name, const char *value);

/* Sends the notes and warnings of every call that is given these options to `callback`, on the calling thread.
 * Without one, or with NULL, they go unsaid. `context` stays borrowed for as long as the callback is set. */
PK_API void pk_options_on_message(pk_options *options, pk_message_fn *callback, void *context);

/* Reports the progress of every load that is given these options to `callback`, on the calling thread; NULL
 * stops that. `context` stays borrowed for as long as the callback is set. */
PK_API void pk_options_on_progress(pk_options *options, pk_progress_fn *callback, void *context);

/* Frees options. A loader that borrows them must be freed first. */
PK_API void pk_options_free(pk_options *options);

/* A pk_write_fn whose context is a FILE *. The caller flushes and closes the stream. */
PK_API int pk_write_stream(void *stream, const void *bytes, size_t size);

/* Of the space-separated `choices`, copies the one that `word` most likely misspells to `nearest`, which has room for
 * `size` bytes. Returns `nearest`, or NULL if none is close. It lets a front end answer typos as the library does. */
PK_API const char *pk_nearest(const char *word, const char *choices, char *nearest, size_t size);

#ifdef __cplusplus
}
#endif
#endif
