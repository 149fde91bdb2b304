/* A family is one kind of data, with all that is particular to it: one folder of lib/families, and one definition. The
 * engines are handed the list of families, and know of none by name. */
#pragma once

#include "model/derive.h"
#include "model/fact_table.h"
#include "profkit/load.h"

/* These belong to the layers above, which alone look into them. */
struct view;
struct sql_view;
struct flow;
struct page;
struct advice_rule;
struct picture;
struct sink;

/* What a command needs from a load. */
struct requirement {
    unsigned contents, details;
    const char *if_absent; /* "no ...; how to produce some" */
    bool picks_view;       /* the view will be the natural one */
};

/* Lists of pointers end with NULL, and those of structures with a zeroed one. Only the contents and the views must be
 * given. */
struct family {
    unsigned contents;     /* of the inputs that it shows */
    unsigned details;      /* what each of its views, and its flow, needs a load to keep */
    unsigned flow_details; /* what its flow uses besides */
    const char *if_absent; /* what to tell a user who has none of it, unless the view has better advice */

    const struct fact_table *const *fact_tables; /* its own, besides those of core_tables.h */
    const struct derived_table *const *derived_tables;
    const struct derivation *derivations; /* in the order in which they run */
    unsigned stored_parts;                /* what an import derives, for the public SQL views */

    const struct view *const *views;
    const struct sql_view *sql_views; /* those that are not made from a view */
    const struct advice_rule *rules;  /* for explain */

    /* The view to show when none is asked for, given that some of `contents` are the family's; or NULL to leave it to
     * the others. Where several families have one, the highest precedence wins, and then the first. */
    const char *(*natural_view)(unsigned contents);
    int precedence;
    bool rows_do_not_pair; /* with another run's, so a comparison leaves the choice to the others */

    /* Refuses inputs that cannot be added up. It runs before the readers finish. */
    pk_error *(*check_inputs)(const struct facts *facts);

    /* Records the gaps that follow from the facts, so that they are known of a run that an older release stored too. */
    void (*find_gaps)(struct builder *builder);

    /* Fills in how cost flows, for graphs and exports. The first family that has the contents is asked. */
    pk_error *(*load_flow)(pk_profile *profile, const pk_options *options, struct flow *flow);

    /* Draws a graph that is not of a flow. If the picture stays empty, the next family is asked. */
    pk_error *(*paint)(pk_profile *profile, const pk_options *options, struct picture *picture);

    /* A format to export to that is not written from a flow. The writer finishes the sink. */
    const char *export_format;
    pk_error *(*write_export)(pk_profile *profile, struct sink *sink);

    pk_error *(*add_to_page)(struct page *page, pk_profile *profile);
};

struct catalog {
    const struct family *const *families;
    const char *if_unknown, *if_no_flow; /* as `if_absent`, for any view and for a graph */
};

#define FOR_FAMILIES(each, catalog)                                                                                    \
    for (const struct family *const *family_at_ = (catalog)->families, *(each); ((each) = *family_at_); family_at_++)

/* The view to show for inputs with these contents when none is asked for, and the one to compare them by. */
const char *natural_view(const struct catalog *catalog, unsigned contents);
const char *compared_view(const struct catalog *catalog, unsigned contents);

/* What a command needs that takes any input, and what a graph or an export needs. */
struct requirement any_requirement(const struct catalog *catalog);
struct requirement flow_requirement(const struct catalog *catalog);

/* The error for inputs that hold `contents`, and nothing that the command needs. */
pk_error *error_absent(const struct catalog *catalog, const char *inputs, struct requirement requirement,
                       unsigned contents);

/* Writes those of the parts for which there are facts. The tables must have no rows for the run. */
pk_error *family_derive(const struct family *family, const struct deriving *deriving);
