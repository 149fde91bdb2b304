/* A gate that trips on a sound input does not pass on a damaged one: for each format, each damage, each route that the
 * input can take and each kind of gate. The exceptions are those of the table in docs/bad-input.md. */
#include "families/catalog.h"
#include "formats/reader.h"
#include "query/view.h"
#include "specimens.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum damage { CUT, DROPPED, EMPTIED, UNREADABLE, DAMAGES };
enum route { NAMED, BESIDE_ANOTHER, IN_A_DIRECTORY, PIPED, STORED, ROUTES };
enum gate { ON_VIEW, ON_DIFF, ON_HISTORY, ON_SQL, GATES };

struct trial {
    const struct specimen *specimen;
    const char *view, *format;
    const char *sound, *damaged; /* paths, both in the directory "inputs" */
    enum route route;
    enum gate gate;
    int saves;
};

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

static pk_error *add_inputs(const struct trial *trial, pk_loader *loader, int *fd)
{
    if (trial->specimen->companion)
        TRY(pk_loader_add_path(loader, trial->specimen->companion));
    if (trial->route == IN_A_DIRECTORY)
        return pk_loader_add_path(loader, "inputs");
    if (trial->route == PIPED)
        return pk_loader_add_fd(loader, trial->damaged, *fd = open(trial->damaged, O_RDONLY));
    if (trial->route != NAMED)
        TRY(pk_loader_add_path(loader, trial->sound));
    return pk_loader_add_path(loader, trial->damaged);
}

static pk_error *load_by(const struct trial *trial, const pk_options *options, const char *run, pk_profile **profile)
{
    pk_loader *loader = NULL;
    int fd = -1;
    TRY(pk_loader_new(options, &loader));
    pk_error *error = run ? pk_loader_add_run(loader, run) : add_inputs(trial, loader, &fd);
    if (!error)
        error = pk_loader_finish(loader, profile);
    pk_loader_free(loader);
    if (fd >= 0)
        close(fd);
    return error;
}

static pk_error *ask_gate(struct trial *trial, pk_profile *baseline, const char *expression, pk_table **table)
{
    AUTO(release_options) pk_options *options = NULL;
    AUTO(release_profile) pk_profile *profile = NULL;
    char label[32];
    snprintf(label, sizeof label, "run%d", ++trial->saves);
    TRY(pk_options_new(&options));
    TRY(load_by(trial, options, NULL, &profile));
    if (trial->route == STORED || trial->gate == ON_HISTORY) {
        TRY(pk_options_set(options, "label", label));
        TRY(pk_options_set(options, "only-label", label));
        TRY(pk_store_save(profile, options, NULL));
        profile_release(&profile);
        TRY(trial->gate == ON_VIEW || trial->gate == ON_DIFF ? load_by(trial, options, label, &profile) : NULL);
    }
    TRY(pk_options_set(options, "view", trial->view));
    TRY(pk_options_set(options, "fail-if", expression));
    switch (trial->gate) {
    case ON_VIEW:
        return pk_view(profile, trial->view, options, table);
    case ON_DIFF:
        return pk_diff(&baseline, 1, &profile, 1, options, table);
    case ON_HISTORY:
        return pk_store_history(options, table);
    default:
        return pk_query(profile, format("SELECT total FROM totals WHERE view = '%s'", trial->view), options, table);
    }
}

/* One that trips at the largest figure of the sound input, and at no smaller one. */
static char *tripping_gate(struct trial *trial, pk_profile *baseline)
{
    static const char *const columns[GATES] = {NULL, "new", "value", "total"};
    AUTO(release_table) pk_table *table = NULL;
    struct view_choice choice;
    assert_ok(view_find(&profkit_catalog, trial->view, NULL, &choice));
    const char *column = columns[trial->gate] ? columns[trial->gate] : choice.grouping->rule.value;
    assert_ok(ask_gate(trial, baseline, format("%s NOT NULL", column), &table));
    if (!table)
        abort();
    double largest = 0;
    FOR_ROWS (row, table)
        if (cell_number(table_get(table, row, column)) > largest)
            largest = cell_number(table_get(table, row, column));
    assert_true(largest > 0 && pk_table_tripped(table));
    return format("%s >= %.17g", column, largest * (1 - 1e-12));
}

static bool passes(struct trial *trial, pk_profile *baseline, const char *expression)
{
    AUTO(release_table) pk_table *table = NULL;
    pk_error *error = ask_gate(trial, baseline, expression, &table);
    if (error)
        message_of(error, PK_ERROR_INPUT);
    return !error && !pk_table_tripped(table);
}

/* A record is a line, or in a binary file some bytes. */
static struct span damaged_bytes(const struct specimen *specimen, enum damage damage, uint32_t *seed)
{
    struct span bytes = bytes_of(specimen);
    size_t start = next_random(seed) % bytes.len, end = start + 1;
    if (damage != DROPPED)
        return (struct span){bytes.at, damage == CUT ? start : 0};
    while (specimen->kind != BINARY && start && bytes.at[start - 1] != '\n')
        start--;
    while (end < bytes.len && (specimen->kind == BINARY ? end - start < 16 : bytes.at[end - 1] != '\n'))
        end++;
    memmove((char *)bytes.at + start, bytes.at + end, bytes.len - end);
    return (struct span){bytes.at, bytes.len - (end - start)};
}

/* The manual's table has a row for each format that can hide something, with a cell for a cut and one for a lost
 * record. */
static bool manual_allows(const char *name, enum damage damage)
{
    static struct text manual;
    if (!manual.len)
        read_whole(SOURCE_DIR "/docs/bad-input.md", &manual);
    const char *row = span_find(text_span(&manual), format("\n| `%s` |", name));
    if (!row || damage > DROPPED)
        return false;
    struct span rest = span_between(row + 1, span_end(text_span(&manual))), cells = span_until(&rest, '\n');
    for (size_t i = 0; i < 2 + (damage == DROPPED); i++)
        span_until(&cells, '|');
    return !span_is(span_trim(span_until(&cells, '|')), "Never");
}

static bool is_excused(const struct trial *trial, enum damage damage, struct span bytes)
{
    struct verdict alone = verdict_on(trial->specimen, bytes, "");
    if (alone.refusal) /* in a directory, what cannot be recognised is taken for a file of another kind */
        return damage <= DROPPED && bytes.len && trial->route == IN_A_DIRECTORY &&
               strstr(alone.refusal, "nothing that profkit knows");
    return !alone.warned &&
           (manual_allows(trial->format, damage) || (trial->specimen->kind == SOURCE_CODE && damage == EMPTIED));
}

static void try_damage(struct trial *trial, pk_profile *baseline, uint32_t *seed)
{
    struct span sound = bytes_of(trial->specimen);
    unlink(trial->damaged);
    write_whole(trial->damaged, sound);
    const char *expression = tripping_gate(trial, baseline);
    for (enum damage damage = CUT; damage < DAMAGES; damage++) {
        struct span bytes = damaged_bytes(trial->specimen, damage, seed);
        unlink(trial->damaged);
        if (damage == UNREADABLE)
            assert_int_equal(symlink("nowhere", trial->damaged), 0);
        else
            write_whole(trial->damaged, bytes);
        if (passes(trial, baseline, expression) && !is_excused(trial, damage, bytes))
            fail_msg("%s: gate %d (%s) passes by route %d after damage %d, with %zu of %zu bytes left",
                     trial->specimen->name, trial->gate, expression, trial->route, damage, bytes.len, sound.len);
    }
}

static pk_profile *load_sound(const struct specimen *specimen)
{
    pk_profile *profile = NULL;
    assert_ok(load_bytes(specimen->name, bytes_of(specimen), specimen->companion, NULL, &profile));
    return profile;
}

/* A file that only adds to another, as Ninja's graph does, is no input of its own. Its folder has its format's name. */
static const char *format_of(const struct specimen *specimen, const struct facts *facts)
{
    for (size_t i = 0; i < FORMATS; i++)
        if (span_starts(span_of(specimen->name), format("%s/", formats[i].name)))
            return formats[i].name;
    return facts_text(facts, facts->inputs.at[1].format).at;
}

TEST(no_damage_makes_a_gate_pass)
{
    uint32_t seed = 15;
    FOR_SPECIMENS (specimen) {
        AUTO(release_profile) pk_profile *baseline = load_sound(specimen);
        const struct facts *facts = profile_facts(baseline);
        const char *name = span_base_name(span_of(specimen->name)).at;
        struct trial trial = {.specimen = specimen,
                              .view = compared_view(&profkit_catalog, facts->contents),
                              .format = format_of(specimen, facts),
                              .sound = format("inputs/a-%s", name),
                              .damaged = format("inputs/b-%s", name)};
        bool stands_alone = span_is(facts_text(facts, facts->inputs.at[1].format), trial.format);
        output("rm -rf inputs profkit.db && mkdir inputs");
        write_whole(trial.sound, bytes_of(specimen));
        for (trial.route = NAMED; trial.route < ROUTES; trial.route++)
            for (trial.gate = ON_VIEW; trial.gate < GATES; trial.gate++)
                if (stands_alone || trial.route != IN_A_DIRECTORY)
                    try_damage(&trial, baseline, &seed);
    }
}

TEST(each_format_of_the_registry_has_a_specimen)
{
    AUTO(text_free) struct text found = {0};
    FOR_SPECIMENS (specimen) {
        AUTO(release_profile) pk_profile *profile = load_sound(specimen);
        text_printf(&found, "%s ", format_of(specimen, profile_facts(profile)));
    }
    for (size_t i = 0; i < FORMATS; i++)
        if (!span_among(span_of(formats[i].name), text_string(&found)))
            fail_msg("tests/trust/specimens.c has nothing of the format %s", formats[i].name);
}
