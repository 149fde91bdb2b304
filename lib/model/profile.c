#include "model/profile.h"

#include "model/account.h"

#include <stdlib.h>

pk_error *profile_new(const struct catalog *catalog, pk_profile **profile)
{
    TRY_ALLOC(*profile = calloc(1, sizeof **profile));
    (*profile)->catalog = catalog;
    pk_error *error = builder_start(&(*profile)->builder);
    if (error)
        profile_release(profile);
    return error;
}

void pk_profile_free(pk_profile *profile)
{
    if (!profile)
        return;
    db_close(&profile->db);
    builder_free(&profile->builder);
    text_free(&profile->settings);
    text_free(&profile->load_notes);
    free(profile);
}

void profile_release(pk_profile **profile)
{
    pk_profile_free(*profile);
    *profile = NULL;
}

pk_error *profile_find_gaps(pk_profile *profile)
{
    FOR_FAMILIES (family, profile->catalog)
        if (family->find_gaps && (family->contents & profile_facts(profile)->contents))
            family->find_gaps(&profile->builder);
    return builder_check(&profile->builder);
}

static void describe_settings(const struct family *family, unsigned parts, const pk_options *options, struct text *text)
{
    options_describe_deriving(options, text);
    for (const struct derivation *step = family->derivations; step && step->write; step++)
        if (step->follows_grouping && (step->parts & parts) && options->by)
            text_put(text, options->by);
}

static pk_error *create_tables(sqlite3 *db, const struct derived_table *const *tables)
{
    for (; tables && *tables; tables++)
        TRY(derived_table_create(db, "main", *tables));
    return NULL;
}

void profile_forget_derived(pk_profile *profile)
{
    profile->family = NULL;
    db_close(&profile->db);
}

pk_error *profile_derive(pk_profile *profile, const struct family *family, unsigned parts, const pk_options *options)
{
    AUTO(text_free) struct text settings = {0};
    describe_settings(family, parts, options, &settings);
    TRY_ALLOC(!settings.failed);
    if (profile->family == family && (profile->parts & parts) == parts &&
        span_equal(text_span(&settings), text_span(&profile->settings)))
        return NULL;
    profile_forget_derived(profile);
    TRY(db_open(NULL, SQLITE_OPEN_CREATE, &profile->db));
    TRY(db_run(profile->db, "PRAGMA automatic_index = OFF; BEGIN"));
    TRY(create_tables(profile->db, core_derived_tables));
    TRY(create_tables(profile->db, family->derived_tables));
    TRY(family_derive(family, &(struct deriving){.builder = &profile->builder,
                                                 .facts = profile_facts(profile),
                                                 .options = options,
                                                 .parts = parts,
                                                 .db = profile->db}));
    TRY(db_run(profile->db, "COMMIT"));
    profile->family = family;
    text_free(&profile->settings);
    profile->settings = settings;
    profile->parts = parts;
    settings = (struct text){0};
    return NULL;
}

pk_error *profile_basis_of(const pk_profile *profile, unsigned part, struct basis *basis)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error =
        db_prepare(profile->db, &row, "SELECT total, scale, unit, metric, tick FROM basis WHERE part = %u", part);
    *basis = (struct basis){.total = UNKNOWN, .scale = 1, .tick = UNKNOWN};
    if (db_next(row, &error))
        *basis = (struct basis){.total = db_amount(row, 0),
                                .scale = db_amount(row, 1),
                                .unit = db_id(row, 2),
                                .metric = db_id(row, 3),
                                .tick = db_amount(row, 4)};
    return error;
}

static pk_error *announce(const pk_options *options, const char *warning, bool is_news)
{
    if (options->strict)
        return errorf(PK_ERROR_INPUT, "%s (an error under --strict)", warning);
    if (is_news && options->on_message)
        options->on_message(options->message_context, PK_WARNING, warning);
    return NULL;
}

pk_error *profile_require(pk_profile *profile, struct requirement requirement, const pk_options *options)
{
    const struct facts *facts = &profile->builder.facts;
    if (!(facts->contents & requirement.contents)) {
        AUTO(text_free) struct text inputs = {0};
        facts_name_inputs(facts, CONTENT_ANY, &inputs);
        return error_absent(profile->catalog, text_string(&inputs), requirement, facts->contents);
    }
    for (size_t i = 0; i < facts->diagnostics.len; i++) {
        uint32_t contents = facts->inputs.at[facts->diagnostics.at[i].input].contents;
        if (contents & requirement.contents)
            TRY(announce(options, facts_text(facts, facts->diagnostics.at[i].text).at,
                         contents & requirement.contents & ~profile->announced));
    }
    struct fact_rows unread = facts_rows(facts, &unread_file_table);
    const struct unread_file *files = unread.at;
    FOR_IDS (id, unread)
        if (files[id].warning)
            TRY(announce(options, facts_text(facts, files[id].warning).at, !profile->announced));
    profile->announced |= options->on_message ? requirement.contents : 0;
    return NULL;
}
