#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>

extern const char derived_sql[];

pk_error *profile_new(pk_profile **profile)
{
    NEED(*profile = calloc(1, sizeof **profile));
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
    free(profile);
}

void profile_release(pk_profile **profile)
{
    pk_profile_free(*profile);
    *profile = NULL;
}

static void describe_settings(const pk_options *options, struct text *text)
{
    const char *strings[] = {options->metric, options->hide, options->task, spread_scope(options)};
    text_printf(text, "%d %d %" PRId64, options->keep_contexts, options->no_overhead, options->rate);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        text_char(text, '\0');
        text_put(text, strings[i] ? strings[i] : "");
    }
}

pk_error *profile_derive(pk_profile *profile, unsigned parts, const pk_options *options)
{
    AUTO(text_free) struct text settings = {0};
    describe_settings(options, &settings);
    NEED(!settings.failed);
    if ((profile->parts & parts) == parts && span_equal(text_span(&settings), text_span(&profile->settings)))
        return NULL;
    profile->parts = 0;
    db_close(&profile->db);
    TRY(db_open(NULL, SQLITE_OPEN_CREATE, &profile->db));
    TRY(db_run(profile->db, "PRAGMA automatic_index = OFF; BEGIN; %s", derived_sql));
    TRY(derive(&(struct deriving){&profile->builder, &profile->builder.facts, options, parts, profile->db, 0}));
    TRY(db_run(profile->db, "COMMIT"));
    text_free(&profile->settings);
    profile->settings = settings;
    profile->parts = parts;
    settings = (struct text){0};
    return NULL;
}

pk_error *profile_basis_of(const pk_profile *profile, enum part part, struct basis *basis)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error =
        db_prepare(profile->db, &row, "SELECT total, scale, unit, metric, tick FROM basis WHERE part = %d", part);
    *basis = (struct basis){.total = UNKNOWN, .scale = 1, .tick = UNKNOWN};
    if (db_next(row, &error))
        *basis = (struct basis){db_amount(row, 0), db_amount(row, 1), db_id(row, 2), db_id(row, 3), db_amount(row, 4)};
    return error;
}

pk_error *error_lacking(const char *inputs, const struct need *need, unsigned families)
{
    if (families)
        return errorf(PK_ERROR_INPUT, "%s: it is for 'profkit %s', and has %s", inputs, natural_view(families),
                      need->lacking);
    return errorf(PK_ERROR_INPUT, "%s: %s", inputs, need->lacking);
}

pk_error *profile_require(pk_profile *profile, const struct need *need, const pk_options *options)
{
    const struct facts *facts = &profile->builder.facts;
    if (!(facts->families & need->families)) {
        AUTO(text_free) struct text inputs = {0};
        facts_name_inputs(facts, FAMILY_ANY, &inputs);
        return error_lacking(text_string(&inputs), need, facts->families);
    }
    for (size_t i = 0; i < facts->diagnostics.len; i++) {
        uint32_t family = facts->inputs.at[facts->diagnostics.at[i].input].family;
        const char *text = facts_text(facts, facts->diagnostics.at[i].text).at;
        if ((family & need->families) && options->strict)
            return errorf(PK_ERROR_INPUT, "%s (an error under --strict)", text);
        if ((family & need->families & ~profile->announced) && options->on_message)
            options->on_message(options->message_context, PK_WARNING, text);
    }
    profile->announced |= options->on_message ? need->families : 0;
    return NULL;
}
