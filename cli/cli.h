/* The command line. It uses only the library's public interface, which shows that an embedder can do all it does. */
#pragma once

#include "profkit/profkit.h"

#include <stdbool.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_TRIPPED = 3 };

/* Options come in groups, and each command takes some of the groups. A view names its further options itself. */
enum group {
    GROUP_GENERAL = 1 << 0,
    GROUP_INPUT = 1 << 1,
    GROUP_STORE = 1 << 2,
    GROUP_OUTPUT = 1 << 3,
    GROUP_TABLE = 1 << 4,
    GROUP_TOP = 1 << 5,
    GROUP_BY = 1 << 6,
    GROUP_METRIC = 1 << 7,
    GROUP_FOLD = 1 << 8,
    GROUP_HIDE = 1 << 9,
    GROUP_TASK = 1 << 10,
    GROUP_FILES = 1 << 24,
    GROUP_SOURCE = 1 << 11,
    GROUP_GRAPH = 1 << 12,
    GROUP_COMPARE = 1 << 13,
    GROUP_TO = 1 << 14,
    GROUP_LABEL = 1 << 15,
    GROUP_RUNS = 1 << 16,
    GROUP_STACKS = 1 << 17,
    GROUP_LAST = 1 << 18,
    GROUP_NAMED = 1 << 19, /* only for the views that name them */
};

struct option_entry {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* or NULL for a switch */
    enum group group;
    const char *help;
};

struct invocation;

struct command {
    const char *name, *operands, *summary;
    const char *examples; /* one to a line, each without "profkit " */
    unsigned groups;
    const char *options; /* those that it takes besides, with spaces between; or NULL */
    const char *alias;   /* or NULL */
    enum status (*run)(struct invocation *invocation);
};

/* From these two tables come parsing, --help, the manual page and the completions. Each ends with a NULL name. */
extern const struct option_entry option_table[];
extern const struct command *command_table;

/* Puts a command for each of the library's views at the start of the table. It is false for want of memory. */
bool commands_start(void);
void commands_free(void);

/* What "profkit FILE..." runs. */
extern const struct command natural_command;

const struct command *find_command(const char *name);
bool command_takes(const struct command *command, const struct option_entry *option);

struct invocation {
    const struct command *command;
    pk_options *options;
    char **operands;
    int operand_count;
    int to_position;    /* how many operands came before --to, or -1 */
    const char *to;     /* its value, for export */
    const char *format; /* of tables: from --csv and its like, or NULL */
    const char *output; /* of -o */
    const char *view, *color, *label, *delete_run;
    const char *chooser; /* the name of the last of --label, --tag and --last that was given, or NULL */
    bool has_gate, prunes, wants_flame, wants_help, wants_version;
};

enum status parse_arguments(int count, char **arguments, struct invocation *invocation);

/* Sets the default of --jobs: the number of cores that this process may run on. */
pk_error *use_all_cores(pk_options *options);

enum status run_view(struct invocation *invocation);
enum status run_diff(struct invocation *invocation);
enum status run_graph(struct invocation *invocation);
enum status run_export(struct invocation *invocation);
enum status run_report(struct invocation *invocation);
enum status run_import(struct invocation *invocation);
enum status run_runs(struct invocation *invocation);
enum status run_history(struct invocation *invocation);
enum status run_sql(struct invocation *invocation);
enum status run_help(struct invocation *invocation);
enum status run_completions(struct invocation *invocation);

void print_help(const struct command *command, FILE *stream);
void print_manual_page(void);
