/* Where the result goes. A file is written beside its place and moved there on success, so that neither a failure nor
 * Ctrl-C leaves half of one. There is one output for each run. */
#pragma once

#include "cli.h"

/* `path` is NULL or "-" for standard output. Nothing is opened until the first write. */
void output_start(const char *path);

/* A pk_write_fn, which needs no context. */
int output_write(void *context, const void *bytes, size_t size);

/* Takes the result of the writing. Puts the file in place if that is NULL, and otherwise removes it. */
enum status output_finish(pk_error *error);

/* The same for what was printed to standard output with stdio. */
enum status output_finish_printed(void);

/* Prints an error if the output is this file. */
bool output_is_input(const char *path);

/* What follows the last dot of the output's name, or "". */
const char *output_extension(void);

bool output_is_terminal(void);
