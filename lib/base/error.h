/* Errors as values, and cleanup that belongs to the variable. */
#pragma once

#include "profkit/core.h"

#include <stdarg.h>
#include <stdbool.h>

#define AUTO(release) __attribute__((cleanup(release)))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns the error of a call that failed. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        pk_error *failure_ = (call);                                                                                   \
        if (failure_)                                                                                                  \
            return failure_;                                                                                           \
    } while (0)

/* Returns "out of memory" unless an allocation worked. */
#define TRY_ALLOC(allocated)                                                                                           \
    do {                                                                                                               \
        if (!(allocated))                                                                                              \
            return error_no_memory();                                                                                  \
    } while (0)

enum { MESSAGE_SIZE = 2048 };

/* Formats one line that is safe to show: control characters from an input become '?', and the rest is cut. */
void message_format(char message[MESSAGE_SIZE], const char *format, va_list arguments);

__attribute__((returns_nonnull)) pk_error *errorf(pk_code code, const char *format, ...) PRINTF_LIKE(2);

/* A static object, so that reporting it allocates nothing. */
__attribute__((returns_nonnull)) pk_error *error_no_memory(void);

__attribute__((returns_nonnull)) pk_error *error_overflow(void);

/* "SUBJECT: cannot ACTION: REASON", for the errno value `number`. */
__attribute__((returns_nonnull)) pk_error *error_system(pk_code code, const char *subject, const char *action,
                                                        int number);

/* A usage error for a word that is not among the space-separated `choices`, with the nearest one if there is any. */
__attribute__((returns_nonnull)) pk_error *error_unknown(const char *what, const char *word, const char *choices);

/* Puts "PLACE: " in front of an input error. Other errors, and NULL, pass through. */
pk_error *error_at(pk_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Frees an input error and gives NULL, for a search that can do without the file. Other errors pass through. */
pk_error *error_unless_input(pk_error *error);
