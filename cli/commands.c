#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum {
    READS = GROUP_GENERAL | GROUP_INPUT | GROUP_STORE,
    LISTS = GROUP_GENERAL | GROUP_STORE | GROUP_LAST | GROUP_OUTPUT | GROUP_TABLE | GROUP_TOP,
    VIEW = READS | LISTS,
    PROFILE = GROUP_METRIC | GROUP_FOLD | GROUP_HIDE | GROUP_STACKS,
    ANY_VIEW = VIEW | GROUP_BY | PROFILE | GROUP_TASK | GROUP_FILES,
};

/* clang-format off */
static const struct command own_commands[] = {
    {.name = "graph", .operands = "[INPUT...]",
     .summary = "the call graph, build tree, dependencies or leak stacks, as DOT or a picture",
     .examples = "graph | dot -Tpng > graph.png\ngraph callgrind.out -o graph.svg\n"
                 "graph callgrind.out --focus parse --depth 2 -o parse.pdf\ngraph callgrind.out --flame -o flame.svg",
     .groups = READS | GROUP_LAST | GROUP_OUTPUT | GROUP_TOP | GROUP_GRAPH | PROFILE | GROUP_TASK, .options = "flame",
     .run = run_graph},
    {.name = "diff", .operands = "OLD NEW | OLD... --to NEW...",
     .summary = "what changed, and whether it is more than noise",
     .examples = "diff old.out new.out\ndiff base/*.log --to head/*.log\n"
                 "diff @main @head --fail-if 'change_of_total_percent > 2'",
     .groups = ANY_VIEW | GROUP_COMPARE | GROUP_TO, .run = run_diff},
    {.name = "report", .operands = "[INPUT...] | OLD... --to NEW...",
     .summary = "one HTML page to explore and to share",
     .examples = "report callgrind.out -o report.html\nreport profile.html build.log -o build.html\n"
                 "report base/*.log --to head/*.log -o change.html\nreport profkit.db -o trend.html",
     .groups = READS | GROUP_OUTPUT | PROFILE | GROUP_TASK | GROUP_SOURCE | GROUP_GRAPH | GROUP_COMPARE |
               GROUP_TO | GROUP_LAST, .run = run_report},
    {.name = "import", .operands = "[INPUT...]",
     .summary = "save a run in the store",
     .examples = "import callgrind.out --label main",
     .groups = READS | GROUP_LABEL, .run = run_import},
    {.name = "runs", .operands = "",
     .summary = "list or delete the stored runs",
     .examples = "runs\nruns --delete 3\nruns --label main --keep 20",
     .groups = LISTS | GROUP_LABEL | GROUP_RUNS, .run = run_runs},
    {.name = "history", .operands = "",
     .summary = "follow rows through the stored runs",
     .examples = "history\nhistory --name Linker\n"
                 "history --label main --last 2 --fail-if 'change_percent > 2'",
     .groups = LISTS | GROUP_LABEL | GROUP_BY | PROFILE | GROUP_COMPARE, .options = "force",
     .run = run_history},
    {.name = "sql", .operands = "QUERY [INPUT...]",
     .summary = "a read-only query over the store or the inputs",
     .examples = "sql 'SELECT run, name, self FROM functions ORDER BY self DESC LIMIT 5'\n"
                 "sql 'SELECT name, p95_ms FROM phases WHERE count > 1' build.log",
     .groups = VIEW | GROUP_LABEL, .run = run_sql},
    {.name = "export", .operands = "--to callgrind|pprof|folded|trace [INPUT...]",
     .summary = "the profile for KCachegrind, pprof, a flame graph or Perfetto",
     .examples = "export --to callgrind gmon.out program -o callgrind.out\nexport --to pprof build.log -o build.pb.gz",
     .groups = READS | GROUP_LAST | GROUP_OUTPUT | GROUP_TO | PROFILE | GROUP_TASK, .run = run_export},
    {.name = "completions", .operands = "bash|zsh|fish|man",
     .summary = "print a shell's completions, or the manual page",
     .examples = "completions bash",
     .groups = GROUP_GENERAL, .run = run_completions},
    {.name = "help", .operands = "[COMMAND]",
     .summary = "a command's examples, options and columns",
     .examples = "help flat",
     .groups = GROUP_GENERAL, .run = run_help},
    {0},
};

const struct command natural_command = {.groups = ANY_VIEW, .options = "also", .run = run_view};

const struct option_entry option_table[] = {
    {.name = "csv", .group = GROUP_TABLE,
     .help = "write CSV, with plain numbers"},
    {.name = "json", .group = GROUP_TABLE,
     .help = "write JSON, with the inputs and warnings"},
    {.name = "markdown", .group = GROUP_TABLE,
     .help = "write a table for a pull request"},
    {.name = "output", .letter = 'o', .argument = "FILE", .group = GROUP_OUTPUT,
     .help = "replace FILE on success; its extension picks the format"},
    {.name = "top", .argument = "N", .group = GROUP_TOP,
     .help = "show the first N rows, or draw N nodes (40; 80 for a build)"},
    {.name = "all", .group = GROUP_TOP,
     .help = "show every row, on a terminal too"},
    {.name = "sort", .argument = "COLUMNS", .group = GROUP_TABLE,
     .help = "sort by COLUMN[:asc|:desc],...; numbers fall and text rises"},
    {.name = "columns", .argument = "COLUMNS", .group = GROUP_TABLE,
     .help = "show these columns, in this order"},
    {.name = "name", .argument = "TEXT", .group = GROUP_TABLE,
     .help = "keep the rows of this name, with or without its parameters"},
    {.name = "match", .argument = "REGEX", .group = GROUP_TABLE,
     .help = "keep the rows whose name matches"},
    {.name = "exclude", .argument = "REGEX", .group = GROUP_TABLE,
     .help = "drop the rows whose name matches"},
    {.name = "where", .argument = "SQL", .group = GROUP_TABLE,
     .help = "keep the rows that meet an expression over the columns"},
    {.name = "fail-if", .argument = "SQL", .group = GROUP_TABLE,
     .help = "exit with 3 if any row meets the expression"},
    {.name = "by", .argument = "KEY", .group = GROUP_BY,
     .help = "group the rows another way"},
    {.name = "metric", .argument = "NAME", .group = GROUP_METRIC,
     .help = "the event or time to show; a comparison takes a count too, such as calls"},
    {.name = "hide", .argument = "REGEX", .group = GROUP_HIDE,
     .help = "charge the functions that match to their callers"},
    {.name = "hide-object", .argument = "REGEX", .group = GROUP_HIDE,
     .help = "do so for all in the executables and libraries that match"},
    {.name = "hide-file", .argument = "REGEX", .group = GROUP_HIDE,
     .help = "do so for all in the source files that match, inlined lines too"},
    {.name = "thread", .argument = "REGEX", .group = GROUP_STACKS,
     .help = "keep the samples of the threads whose name matches, or of this id"},
    {.name = "pid", .argument = "N", .group = GROUP_STACKS,
     .help = "keep the samples of this process"},
    {.name = "focus", .argument = "REGEX", .group = GROUP_STACKS,
     .help = "keep the stacks, or the paths of a graph, through what matches"},
    {.name = "ignore", .argument = "REGEX", .group = GROUP_STACKS,
     .help = "drop the stacks, or the paths of a graph, through what matches"},
    {.name = "no-inline", .group = GROUP_STACKS,
     .help = "charge inlined functions to those that they were inlined into"},
    {.name = "also", .argument = "METRICS", .group = GROUP_NAMED,
     .help = "add a column for each of these events or rates"},
    {.name = "invert", .group = GROUP_NAMED,
     .help = "start from the innermost functions, with their callers below"},
    {.name = "file", .argument = "PATH", .group = GROUP_NAMED,
     .help = "show this source file; one can also be given among the inputs"},
    {.name = "keep-contexts", .group = GROUP_FOLD,
     .help = "keep Valgrind's f'2 and f'g'h apart from f"},
    {.name = "no-overhead", .group = GROUP_FOLD,
     .help = "leave out the profiler's own code"},
    {.name = "task", .argument = "PATH", .group = GROUP_TASK,
     .help = "the Gradle task of a log that has no task headers"},
    {.name = "input", .argument = "REGEX", .group = GROUP_FILES,
     .help = "keep the passes of the compiled files that match"},
    {.name = "source-dir", .argument = "DIR", .group = GROUP_SOURCE,
     .help = "look for source files here"},
    {.name = "context", .argument = "N", .group = GROUP_SOURCE,
     .help = "lines to show around each that has a cost (3)"},
    {.name = "flame", .group = GROUP_NAMED,
     .help = "draw a flame graph, as SVG"},
    {.name = "min-node", .argument = "PERCENT", .group = GROUP_GRAPH,
     .help = "leave out nodes that cost less, with their callees (0.5)"},
    {.name = "min-edge", .argument = "PERCENT", .group = GROUP_GRAPH,
     .help = "leave out edges that cost less (0.1)"},
    {.name = "depth", .argument = "N", .group = GROUP_GRAPH,
     .help = "go at most N steps from the focus or the roots"},
    {.name = "to", .argument = "WHAT", .group = GROUP_TO,
     .help = "the start of a comparison's new side, or the format of an export"},
    {.name = "view", .argument = "NAME", .group = GROUP_COMPARE,
     .help = "the view to compare or follow; the default is the natural one"},
    {.name = "inclusive", .group = GROUP_COMPARE,
     .help = "take a function's inclusive cost in place of its self cost"},
    {.name = "label", .argument = "TEXT", .group = GROUP_LABEL,
     .help = "name the run that is imported, or choose the runs of this name"},
    {.name = "tag", .argument = "KEY=VALUE", .group = GROUP_STORE,
     .help = "mark the run that is imported, or choose the stored runs that are so marked"},
    {.name = "last", .argument = "N", .group = GROUP_LAST,
     .help = "choose only the latest N of the stored runs"},
    {.name = "keep", .argument = "N", .group = GROUP_RUNS,
     .help = "delete all but the latest N of the runs that are chosen"},
    {.name = "delete", .argument = "RUN", .group = GROUP_RUNS,
     .help = "delete the run with this id, or all with this label"},
    {.name = "db", .argument = "FILE", .group = GROUP_STORE,
     .help = "the store; the default is $PROFKIT_DB, or else profkit.db"},
    {.name = "format", .argument = "NAME", .group = GROUP_INPUT,
     .help = "read the inputs as this format, or pick it from a directory"},
    {.name = "debug-dir", .argument = "DIR", .group = GROUP_INPUT,
     .help = "look here for the debug file of a stripped binary"},
    {.name = "during", .argument = "FROM,TO", .group = GROUP_INPUT,
     .help = "read only these seconds of a recording"},
    {.name = "rate", .argument = "HZ", .group = GROUP_INPUT,
     .help = "the true sampling rate of a gmon.out"},
    {.name = "jobs", .argument = "N", .group = GROUP_INPUT,
     .help = "read compilers' traces on N threads (one for each core)"},
    {.name = "strict", .group = GROUP_INPUT,
     .help = "make every warning an error"},
    {.name = "force", .group = GROUP_INPUT,
     .help = "go past a refusal, with a warning"},
    {.name = "full-names", .group = GROUP_TOP,
     .help = "do not shorten names"},
    {.name = "color", .argument = "WHEN", .group = GROUP_GENERAL,
     .help = "auto, always or never; --color alone is always, and NO_COLOR turns auto off"},
    {.name = "quiet", .letter = 'q', .group = GROUP_GENERAL,
     .help = "print no notes and no progress"},
    {.name = "help", .letter = 'h', .group = GROUP_GENERAL,
     .help = "show the help"},
    {.name = "version", .group = GROUP_GENERAL,
     .help = "show the version"},
    {0},
};
/* clang-format on */

const struct command *command_table = own_commands;
static pk_table *views;

static const char *view_text(size_t row, const char *column)
{
    return pk_table_text(views, row, pk_table_column(views, column));
}

bool commands_start(void)
{
    pk_error_free(pk_describe("commands", &views));
    size_t count = views ? pk_table_rows(views) : 0;
    struct command *commands = views ? calloc(count + COUNT_OF(own_commands), sizeof *commands) : NULL;
    if (!commands)
        return false;
    for (size_t row = 0; row < count; row++)
        commands[row] = (struct command){.name = view_text(row, "name"),
                                         .alias = view_text(row, "alias"),
                                         .operands = "[INPUT...]",
                                         .summary = view_text(row, "summary"),
                                         .examples = view_text(row, "examples"),
                                         .groups = VIEW,
                                         .options = view_text(row, "options"),
                                         .run = run_view};
    memcpy(commands + count, own_commands, sizeof own_commands);
    command_table = commands;
    return true;
}

void commands_free(void)
{
    if (command_table != own_commands)
        free((void *)command_table);
    pk_table_free(views);
}

const struct command *find_command(const char *name)
{
    for (const struct command *command = command_table; *name && command->name; command++)
        if (strcmp(command->name, name) == 0 || (command->alias && strcmp(command->alias, name) == 0))
            return command;
    return NULL;
}

bool command_takes(const struct command *command, const struct option_entry *option)
{
    size_t len = strlen(option->name);
    for (const char *word = command->options; word && *word; word += strcspn(word, " "), word += *word == ' ')
        if (strcspn(word, " ") == len && strncmp(word, option->name, len) == 0)
            return true;
    return option->group & command->groups;
}
