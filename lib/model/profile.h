/* A profile is the facts of a load, and a database in memory that holds whatever was last derived from them. */
#pragma once

#include "model/derive.h"
#include "profkit/load.h"

struct pk_profile {
    struct builder builder;
    sqlite3 *db;
    unsigned parts;       /* those in the database */
    struct text settings; /* the options that they were derived with */
    unsigned announced;   /* the families whose warnings the host has had */
};

pk_error *profile_new(pk_profile **profile);
void profile_release(pk_profile **profile);

/* Makes sure that the database holds these parts for these options. */
pk_error *profile_derive(pk_profile *profile, unsigned parts, const pk_options *options);

/* The basis of a part that has been derived. */
pk_error *profile_basis_of(const pk_profile *profile, enum part part, struct basis *basis);

/* Checks that the profile has facts for a command, and passes on the warnings about the inputs that the command uses.
 * Under --strict, the first of them is the error. */
pk_error *profile_require(pk_profile *profile, const struct need *need, const pk_options *options);

/* The error for inputs that hold `families`, and nothing that the command needs. */
pk_error *error_lacking(const char *inputs, const struct need *need, unsigned families);
