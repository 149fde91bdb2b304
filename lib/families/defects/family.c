#include "export/flow.h"
#include "families/defects/defects.h"

static const char *choose_view(unsigned contents)
{
    (void)contents;
    return memcheck_view.name;
}

static pk_error *load_flow(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    int64_t stackless;
    flow->style = (struct flow_style){
        .nodes = "functions", .after_total = " leaked", .counted = "block", .names_code = true, .shows_amounts = true};
    TRY(flow_from_tree(profile, &defects_family, PART_LEAK_TREE, options, flow));
    TRY(db_value(profile->db, &stackless, "SELECT id FROM branch WHERE part = %d AND item = 0", PART_LEAK_TREE));
    if (stackless != UNKNOWN)
        note(options, NO_STACK " holds bytes that only the leak summary reports; run Valgrind with --leak-check=full "
                               "--show-leak-kinds=definite,indirect,possible to see where they come from");
    if (!flow->graph.nodes.len)
        return errorf(PK_ERROR_INPUT,
                      "%s: no bytes leaked, so there are no allocation stacks; profkit memcheck shows what it has",
                      flow->inputs.at);
    return NULL;
}

static const struct derived_table *const derived_tables[] = {&record_derived, &record_detail_derived, &process_derived,
                                                             NULL};

static const struct derivation derivations[] = {
    {.parts = PART_RECORDS, .write = derive_records},
    {.parts = PART_LEAK_TREE, .write = derive_leak_tree},
    {0},
};

static const struct view *const views[] = {&memcheck_view, NULL};

const struct family defects_family = {
    .contents = CONTENT_DEFECTS,
    .if_absent = "no output of Memcheck, Helgrind, DRD or a sanitizer; run valgrind --leak-check=full --log-file=FILE, "
                 "or build with -fsanitize=address (for the log of a clean run, pass --format sanitizer, or after "
                 "valgrind -q, --format memcheck)",
    .derived_tables = derived_tables,
    .derivations = derivations,
    .stored_parts = PART_RECORDS | PART_PROCESSES,
    .views = views,
    .natural_view = choose_view,
    .find_gaps = defects_find_gaps,
    .load_flow = load_flow,
    .add_to_page = defects_add_to_page,
};
