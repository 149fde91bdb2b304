/* The commands whose result is a table. */
#include "inputs.h"
#include "messages.h"
#include "output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *format_of_output(void)
{
    static const char *const formats[][2] = {
        {"csv", "csv"}, {"json", "json"}, {"md", "markdown"}, {"markdown", "markdown"}, {"svg", NULL}, {"png", NULL},
        {"pdf", NULL},  {"html", NULL},   {"dot", NULL}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(output_extension(), formats[i][0]) == 0)
            return formats[i][1];
    return "text";
}

static pk_error *describe_terminal(const struct invocation *invocation)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM"),
               *when = invocation->color ? invocation->color : "auto";
    bool suits = output_is_terminal() && !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
    bool color = strcmp(when, "always") == 0 || (strcmp(when, "auto") == 0 && suits);
    struct winsize size = {0};
    char width[16];
    snprintf(width, sizeof width, "%d",
             ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 100);
    pk_error *error = pk_options_set(invocation->options, "color", color ? "1" : "0");
    return error || !output_is_terminal() ? error : pk_options_set(invocation->options, "width", width);
}

static enum status choose_layout(struct invocation *invocation)
{
    if (!invocation->format && !(invocation->format = format_of_output()))
        return fail(STATUS_USAGE,
                    "a table cannot be written as .%s; use .csv, .json, .md or .txt, or else profkit graph "
                    "or profkit report",
                    output_extension());
    bool is_markdown = strcmp(invocation->format, "markdown") == 0;
    pk_error *error = is_markdown ? NULL : describe_terminal(invocation);
    if (!error && (is_markdown || strcmp(invocation->format, "text") == 0))
        error = pk_options_set(invocation->options, "screen", "1");
    return fail_with(error);
}

/* Takes the result of a call that gives a table, and frees it. */
static enum status show(const struct invocation *invocation, pk_error *error, pk_table **table)
{
    if (error)
        return fail_with(error);
    enum status status =
        output_finish(pk_table_write(*table, invocation->format, invocation->options, output_write, NULL));
    if (!status && pk_table_tripped(*table)) {
        messages_flush();
        fprintf(stderr, "profkit: error: %s\n", pk_table_tripped(*table));
        status = STATUS_TRIPPED;
    }
    pk_table_free(*table);
    return status;
}

enum status run_view(struct invocation *invocation)
{
    const char *view = invocation->command->name;
    pk_profile *profile = NULL;
    pk_table *table;
    if (!view && !invocation->operand_count && !stdin_has_input()) {
        print_help(invocation->command, stderr);
        return STATUS_USAGE;
    }
    enum status status = choose_layout(invocation);
    if (!status && !(status = load_inputs(invocation, 0, view ? view : "natural", &profile)))
        status = show(invocation, pk_view(profile, view, invocation->options, &table), &table);
    pk_profile_free(profile);
    return status;
}

enum status run_diff(struct invocation *invocation)
{
    pk_loader *sides[2] = {0};
    pk_table *table;
    enum status status = choose_layout(invocation);
    if (!status && !(status = start_sides(invocation, sides)))
        status = show(invocation, pk_diff_loaders(sides[0], sides[1], invocation->options, &table), &table);
    pk_loader_free(sides[0]);
    pk_loader_free(sides[1]);
    return status;
}

enum status run_import(struct invocation *invocation)
{
    pk_profile *profile = NULL;
    int64_t id;
    enum status status = load_inputs(invocation, 0, NULL, &profile);
    if (!status && !(status = fail_with(pk_store_save(profile, invocation->options, &id))))
        print_note("saved as @%" PRId64 "%s%s", id, invocation->label ? " and @" : "",
                   invocation->label ? invocation->label : "");
    pk_profile_free(profile);
    return status;
}

/* The commands that read only the store take one as their operand too. */
static enum status take_store(struct invocation *invocation)
{
    if (invocation->operand_count > 1)
        return fail(STATUS_USAGE, "%s reads only a store; pick rows with --name or --match", invocation->command->name);
    pk_error *error =
        invocation->operand_count ? pk_options_set(invocation->options, "db", invocation->operands[0]) : NULL;
    return error ? fail_with(error) : choose_layout(invocation);
}

static enum status prune(const struct invocation *invocation)
{
    size_t deleted;
    if (invocation->delete_run)
        return fail(STATUS_USAGE, "--keep and --delete cannot both be given; give one");
    enum status status = fail_with(pk_store_prune(invocation->options, &deleted));
    if (!status)
        print_note("deleted %zu run%s", deleted, deleted == 1 ? "" : "s");
    return status;
}

enum status run_runs(struct invocation *invocation)
{
    const char *run = invocation->delete_run;
    pk_table *table;
    enum status status = take_store(invocation);
    if (!status && invocation->prunes)
        return prune(invocation);
    if (status || !run)
        return status ? status : show(invocation, pk_store_runs(invocation->options, &table), &table);
    if (invocation->chooser)
        return fail(STATUS_USAGE, "--delete names its runs itself; to delete those that --%s chooses, use --keep 0",
                    invocation->chooser);
    run += *run == '@';
    if (!(status = fail_with(pk_store_delete(run, invocation->options))))
        print_note("deleted @%s", run);
    return status;
}

enum status run_history(struct invocation *invocation)
{
    pk_table *table;
    enum status status = take_store(invocation);
    return status ? status : show(invocation, pk_store_history(invocation->options, &table), &table);
}

enum status run_sql(struct invocation *invocation)
{
    pk_profile *profile = NULL;
    pk_table *table;
    if (!invocation->operand_count)
        return fail(STATUS_USAGE, "sql needs a query, such as 'SELECT * FROM runs'; see profkit help sql");
    enum status status = choose_layout(invocation);
    if (!status && invocation->operand_count > 1)
        status = load_inputs(invocation, 1, NULL, &profile);
    if (!status)
        status = show(invocation, pk_query(profile, invocation->operands[0], invocation->options, &table), &table);
    pk_profile_free(profile);
    return status;
}
