/* All that goes to standard error: errors, warnings, notes and progress. */
#pragma once

#include "cli.h"

/* Routes the library's messages here. Messages wait until the result is out, so that it cannot scroll
 * them away. */
void messages_attach(pk_options *options);
void messages_quieten(void);
void messages_flush(void);

void print_note(const char *format, ...) PRINTF_LIKE(1);

/* Both print an error, and return the exit status for it. fail_with() frees it, and gives STATUS_DONE for NULL. */
enum status fail(enum status status, const char *format, ...) PRINTF_LIKE(2);
enum status fail_with(pk_error *error);

/* On a terminal, says how far a load is, once it has taken a moment. */
void progress_show(const char *path, uint64_t done, uint64_t size);

/* Takes the progress line off the terminal. It is safe in a signal handler. */
void progress_clear(void);
