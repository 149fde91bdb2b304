/* The functions of a running program: what each costs, and who calls whom. */
#pragma once

#include "families/functions/tables.h"
#include "query/advice.h"

extern const struct family functions_family;
extern const struct advice_rule function_rules[];
extern const struct view flat_view, calls_view, annotate_view, tree_view;

/* The options by which each of the views derives. */
#define PROFILE_OPTIONS "metric hide hide-object hide-file keep-contexts no-overhead no-inline thread pid focus ignore"

/* What a comparison of each of them says when many rows find no partner. */
#define INLINING_ADVICE "of the cost is in rows on one side only; inlining is the likely cause, so try --inclusive"

/* Whether the rows come from measured stacks, and whether the profile says who calls whom at all. */
bool query_is_of_stacks(const struct query *query);
bool facts_have_callers(const struct facts *facts);

/* The heading of every view of a run-time profile, up to its total. */
pk_error *head_profile(struct query *query);

/* If any row is marked as an estimate or a bound, says in the footer what the mark means. */
void explain_estimates(const struct query *query, pk_table *table);
void note_line_estimates(const struct query *query);
void explain_line_estimates(const struct query *query, const char *calls); /* the column of what calls cost */

/* How many samples are behind the view's whole; 0 if it was not sampled, or the input does not say. */
double query_samples(const struct query *query);

/* For rows that are made in C: an amount in the view's unit and as a percentage of its whole, and a text. */
struct cell percent_cell(const struct query *query, int64_t amount);
struct cell text_cell(const struct query *query, text_id text);

pk_error *also_add_columns(struct query *query);
pk_error *also_fill(struct query *query);

/* The rows of `annotate`, before the source text is added. */
pk_error *annotate_fill(struct query *query);

pk_error *tree_fill(struct query *query);

/* Filtered or sorted rows are no tree, so they are listed with their paths. */
bool tree_is_drawn(const pk_options *options);

pk_error *functions_load_flow(pk_profile *profile, const pk_options *options, struct flow *flow);
pk_error *functions_add_to_page(struct page *page, pk_profile *profile);
