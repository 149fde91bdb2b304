/* A profile is the facts of a load, and a database in memory that holds whatever was last derived from them. */
#pragma once

#include "model/family.h"

struct pk_profile {
    const struct catalog *catalog;
    struct builder builder;
    sqlite3 *db;
    const struct family *family; /* whose tables the database has */
    unsigned parts;              /* those that they hold */
    struct text settings;        /* the options that they were derived with */
    struct text load_notes;      /* those that the host had while it was loaded, one to a line */
    unsigned announced;          /* the contents whose warnings the host has had */
};

pk_error *profile_new(const struct catalog *catalog, pk_profile **profile);
void profile_release(pk_profile **profile);

static inline const struct facts *profile_facts(const pk_profile *profile)
{
    return &profile->builder.facts;
}

/* After the last input or stored run has been added: lets the families complete the account of what was measured. */
pk_error *profile_find_gaps(pk_profile *profile);

/* Makes sure that the database holds these parts of a family's for these options. */
pk_error *profile_derive(pk_profile *profile, const struct family *family, unsigned parts, const pk_options *options);

/* Frees the database, which is most of a small profile's memory. */
void profile_forget_derived(pk_profile *profile);

/* The basis of a part that has been derived. */
pk_error *profile_basis_of(const pk_profile *profile, unsigned part, struct basis *basis);

/* Checks that the profile has facts for a command, and passes on the warnings about the inputs that the command uses.
 * Under --strict, the first of them is the error. */
pk_error *profile_require(pk_profile *profile, struct requirement requirement, const pk_options *options);
