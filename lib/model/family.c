#include "model/family.h"

static const char *choose_view(const struct catalog *catalog, unsigned contents, bool to_compare)
{
    const struct family *best = NULL;
    FOR_FAMILIES (family, catalog)
        if ((family->contents & contents) && family->natural_view && family->natural_view(contents) &&
            !(to_compare && family->rows_do_not_pair) && (!best || family->precedence > best->precedence))
            best = family;
    return best ? best->natural_view(contents) : "info";
}

const char *natural_view(const struct catalog *catalog, unsigned contents)
{
    return choose_view(catalog, contents, false);
}

const char *compared_view(const struct catalog *catalog, unsigned contents)
{
    return choose_view(catalog, contents, true);
}

struct requirement any_requirement(const struct catalog *catalog)
{
    struct requirement requirement = {.contents = CONTENT_ANY, .if_absent = catalog->if_unknown};
    FOR_FAMILIES (family, catalog)
        requirement.details |= family->details;
    return requirement;
}

struct requirement flow_requirement(const struct catalog *catalog)
{
    struct requirement requirement = {.if_absent = catalog->if_no_flow};
    FOR_FAMILIES (family, catalog)
        if (family->load_flow) {
            requirement.contents |= family->contents;
            requirement.details |= family->details | family->flow_details;
        }
    return requirement;
}

pk_error *error_absent(const struct catalog *catalog, const char *inputs, struct requirement requirement,
                       unsigned contents)
{
    if (contents)
        return errorf(PK_ERROR_INPUT, "%s: it is for 'profkit %s', and has %s", inputs, natural_view(catalog, contents),
                      requirement.if_absent);
    return errorf(PK_ERROR_INPUT, "%s: %s", inputs, requirement.if_absent);
}

pk_error *family_derive(const struct family *family, const struct deriving *deriving)
{
    for (const struct derivation *step = family->derivations; step && step->write; step++) {
        if (!(step->parts & deriving->parts) ||
            !((step->contents ? step->contents : family->contents) & deriving->facts->contents))
            continue;
        pk_error *error = step->write(deriving), *failure = builder_check(deriving->builder);
        if (failure) {
            pk_error_free(error);
            return failure;
        }
        TRY(error);
    }
    return NULL;
}
