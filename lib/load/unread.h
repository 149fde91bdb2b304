/* Files that gave nothing. One that was named is in the account. In a directory, which holds much else, that takes a
 * sign that the file was meant as an input. */
#pragma once

#include "base/options.h"
#include "model/account.h"

enum unread_kind {
    UNREAD_FOREIGN, /* whole, and of no format that is wanted */
    UNREAD_EMPTY,
    UNREAD_UNOPENED,
    UNREAD_UNFINISHED, /* short, and stopping in the middle of a line */
};

struct unread_candidate {
    text_id path, reason;
    enum unread_kind kind;
};

struct unread_files {
    VEC(struct unread_candidate) candidates;
    size_t foreign;
};

/* `reason` may be NULL. */
void unread_add(struct unread_files *files, struct builder *builder, const char *path, enum unread_kind kind,
                const char *reason);

/* What a file is that no reader took, going by its first bytes. */
enum unread_kind unread_kind_of(struct span head);

/* Records an empty file, unless it is the one that Callgrind leaves beside those of the threads. */
void unread_empty(struct builder *builder, text_id path);

/* Records damage that is certain. The warning names the file. */
void unread_damaged(struct builder *builder, const char *path, const char *warning);

/* After a directory has been read, whose inputs start at `first_input`: puts in the account each candidate that is
 * named like one of those, or all if the directory holds nothing else. It leaves `files` empty. */
void unread_finish(struct unread_files *files, struct builder *builder, uint32_t first_input,
                   const pk_options *options);
