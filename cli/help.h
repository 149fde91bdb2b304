/* What the help, the manual page and the completions share. */
#pragma once

#include "cli.h"

extern const char help_introduction[], help_inputs[], help_statuses[];

/* Calls `visit` with the two cells of each row that pk_describe() gives for the topic, if it gives any. */
void for_each_described(const char *topic, void (*visit)(void *context, const char *first, const char *second),
                        void *context);

/* Copies the keys of a command's --by, with spaces between, or "". */
enum { WORDS_SIZE = 1024 };
const char *keys_of(const char *command, char words[WORDS_SIZE]);

/* Copies the names of a topic, such as "formats", in the same way. */
const char *names_of(const char *topic, char words[WORDS_SIZE]);
