/* One load: inputs are found, given to their readers, and added up in one profile. */
#pragma once

#include "formats/reader.h"
#include "load/unread.h"
#include "load/workers.h"
#include "model/profile.h"
#include "symbols/binaries.h"

/* A file whose format yields to others, and which therefore waits until the rest of its directory has been read. */
struct waiting_file {
    text_id path;
    const struct format *format;
};

typedef VEC(struct waiting_file) waiting_files;

struct load {
    const pk_options *options;
    const struct catalog *catalog;
    struct requirement requirement; /* all that was asked for, in the words of the first */
    unsigned formats;               /* those that --format allows */
    pk_profile *profile;
    struct binaries binaries;
    void *kept[MOST_READERS];
    struct workers *workers;      /* those that have the file being read; may be NULL */
    waiting_files *waiting;       /* of the directory that is being searched; may be NULL */
    id_vec empty_files;           /* the names of those that were skipped */
    struct unread_files unread;   /* of the directory that is being read */
    struct span shared_directory; /* that of all the named files, with its last slash */
    const char *hint;             /* the last reason that a reader gave for finding nothing */
    pk_error *damage;             /* the first in a directory, which is the error if all its files are damaged */
    size_t damaged_inputs;
};

/* How a file came to be read. A named one must be of use; any other is passed over if it is not. */
enum finding { NAMED, IN_DIRECTORY, CANDIDATE };

pk_error *load_source(struct load *load, struct source *source, const char *origin, enum finding finding);
pk_error *load_path(struct load *load, const char *path);
pk_error *load_newest(struct load *load, const char *path);

/* `run` is a label or an id, or NULL for the latest. A candidate is passed over if it is of no use. */
pk_error *load_run(struct load *load, const char *store, const char *run, enum finding finding);

/* Whether a reader takes the directory as one input, as with an unpacked klib. */
bool is_whole_directory(const char *path);
pk_error *load_whole_directory(struct load *load, const char *path);

/* workers_start(), for what this load wants. */
pk_error *load_start_workers(const struct load *load, const path_vec *paths, struct workers **workers);

/* Whether the bytes are those of an input that only serves others. */
bool is_companion(const char *path, struct span head);

/* The refusal of --during for an input that it cannot work on. */
pk_error *error_without_times(const char *name);

/* Whether a reader takes a file of this name whatever it holds, as with a source file. */
bool is_known_by_name(const char *path);

/* Lets the readers finish, and checks that what they read can be added up. */
pk_error *load_finish(struct load *load);

void load_free(struct load *load);

static inline const struct facts *load_facts(const struct load *load)
{
    return &load->profile->builder.facts;
}

/* The contents of the inputs from this id on. */
unsigned contents_since(const struct load *load, size_t first_input);
