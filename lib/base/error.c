#include "base/error.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pk_error {
    pk_code code;
    char message[MESSAGE_SIZE];
};

static pk_error no_memory = {PK_ERROR_MEMORY, "out of memory"};

void message_format(char message[MESSAGE_SIZE], const char *format, va_list arguments)
{
    if (vsnprintf(message, MESSAGE_SIZE, format, arguments) < 0)
        message[0] = '\0';
    for (struct span rest = span_of(message); rest.len;) {
        char *start = message + (rest.at - message);
        uint32_t code = utf8_next(&rest);
        if (code == UTF8_INVALID || utf8_is_control(code))
            memset(start, '?', (size_t)(rest.at - start));
    }
}

pk_error *errorf(pk_code code, const char *format, ...)
{
    pk_error *error = malloc(sizeof *error);
    if (!error)
        return &no_memory;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    message_format(error->message, format, arguments);
    va_end(arguments);
    return error;
}

pk_error *error_no_memory(void)
{
    return &no_memory;
}

pk_error *error_overflow(void)
{
    return errorf(PK_ERROR_INPUT, "a sum does not fit in 64 bits; check that the input is whole, or read fewer files");
}

pk_error *error_system(pk_code code, const char *subject, const char *action, int number)
{
    char reason[128];
    if (number == ENOMEM)
        return &no_memory;
    if (strerror_r(number, reason, sizeof reason) != 0)
        snprintf(reason, sizeof reason, "error %d", number);
    return errorf(code, "%s: cannot %s: %s%s", subject, action, reason,
                  number == ENOENT ? "; check the name and the current directory" : "");
}

pk_error *error_unknown(const char *what, const char *word, const char *choices)
{
    char nearest[64];
    if (pk_nearest(word, choices, nearest, sizeof nearest))
        return errorf(PK_ERROR_USAGE, "unknown %s '%.100s'; did you mean '%s'?", what, word, nearest);
    return errorf(PK_ERROR_USAGE, "unknown %s '%.100s'; choose from: %s", what, word, choices);
}

pk_error *error_at(pk_error *error, const char *format, ...)
{
    if (!error || error->code != PK_ERROR_INPUT)
        return error;
    char place[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    message_format(place, format, arguments);
    va_end(arguments);
    pk_error *placed = errorf(error->code, "%s: %s", place, error->message);
    pk_error_free(error);
    return placed;
}

pk_error *error_unless_input(pk_error *error)
{
    if (error && error->code != PK_ERROR_INPUT)
        return error;
    pk_error_free(error);
    return NULL;
}

pk_code pk_error_code(const pk_error *error)
{
    return error->code;
}

const char *pk_error_message(const pk_error *error)
{
    return error->message;
}

void pk_error_free(pk_error *error)
{
    if (error != &no_memory)
        free(error);
}

const char *pk_version(void)
{
    return PROFKIT_VERSION;
}
