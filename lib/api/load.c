/* The functions that join a loader to the families, their views and their comparison. */
#include "base/c_locale.h"
#include "compare/diff.h"
#include "families/catalog.h"
#include "load/loader.h"
#include "query/view.h"

pk_error *pk_loader_new(const pk_options *options, pk_loader **loader)
{
    return loader_new(&profkit_catalog, options, loader);
}

static pk_error *requirement_of(const char *command, struct requirement *requirement)
{
    struct view_choice choice;
    if (strcmp(command, "natural") == 0) {
        *requirement = any_requirement(&profkit_catalog);
        requirement->picks_view = true;
    } else if (span_among(span_of(command), "graph export")) {
        *requirement = flow_requirement(&profkit_catalog);
        requirement->details |= strcmp(command, "export") == 0 ? DETAIL_LINES : 0;
    } else {
        TRY(view_find(&profkit_catalog, command, NULL, &choice));
        *requirement = view_requirement(&profkit_catalog, choice);
    }
    return NULL;
}

pk_error *pk_loader_want(pk_loader *loader, const char *view)
{
    struct requirement requirement;
    TRY(requirement_of(view, &requirement));
    requirement.details |= details_of_key(&profkit_catalog, loader_options(loader)->by);
    if (loader_options(loader)->hide_file) /* some formats name a file only with a line */
        requirement.details |= DETAIL_LINES;
    loader_require(loader, requirement);
    return NULL;
}

static pk_error *read_side(void *loader, struct pairing *pairing, enum side side)
{
    for (;;) {
        AUTO(profile_release) pk_profile *profile = NULL;
        TRY(pk_loader_next(loader, &profile));
        if (!profile)
            return NULL;
        TRY(pairing_add(pairing, side, profile));
    }
}

pk_error *pk_diff_loaders(pk_loader *before, pk_loader *after, const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    return diff_sides(read_side, (void *[]){before, after}, options_or_defaults(options), table);
}
