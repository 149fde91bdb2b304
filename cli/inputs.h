/* From operands to profiles. */
#pragma once

#include "cli.h"

/* Loads the operands from `first` on, for what the command `want` needs, or everything if that is NULL. With none, it
 * takes standard input, or else the newest input in the current directory. */
enum status load_inputs(const struct invocation *invocation, int first, const char *want, pk_profile **profile);

bool is_store(const char *path);

/* Whether standard input is a pipe or a file, and is not empty. It waits until that is known. */
bool stdin_has_input(void);

/* Takes OLD NEW, or OLD... --to NEW..., and makes a loader for each side. Free them after a failure too. */
enum status start_sides(struct invocation *invocation, pk_loader *loaders[2]);

/* The repetitions of the two sides of a comparison. */
struct sides {
    pk_profile **profiles[2];
    size_t counts[2];
};

/* The same, but it loads them all. */
enum status load_sides(struct invocation *invocation, struct sides *sides);
void sides_free(struct sides *sides);
