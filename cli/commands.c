#include "cli.h"

#include <string.h>

enum {
    READS = GROUP_GENERAL | GROUP_INPUT | GROUP_STORE,
    LISTS = GROUP_GENERAL | GROUP_STORE | GROUP_OUTPUT | GROUP_TABLE | GROUP_TOP,
    VIEW = READS | LISTS,
    PROFILE = GROUP_METRIC | GROUP_FOLD | GROUP_HIDE,
    ANY_VIEW = VIEW | GROUP_BY | PROFILE | GROUP_TASK,
};

/* clang-format off */
const struct command command_table[] = {
    {"flat", "[INPUT...]", "the cost of each function, in gmon.out, gprof's text or a Callgrind file",
     "flat gmon.out lib.so\nflat callgrind.out --by file\nflat callgrind.out --sort inclusive --top 20",
     VIEW | GROUP_BY | PROFILE, run_view},
    {"calls", "[INPUT...]", "each function with its callers and callees",
     "calls callgrind.out --match parse\ncalls gmon.out program --csv", VIEW | PROFILE, run_view},
    {"annotate", "[INPUT...]", "source text with the cost of each line",
     "annotate callgrind.out --top 5\nannotate callgrind.out --source-dir src --match parse",
     VIEW | PROFILE | GROUP_SOURCE, run_view},
    {"graph", "[INPUT...]", "the call graph, build tree or leak stacks, as DOT or a picture",
     "graph | dot -Tpng > graph.png\ngraph callgrind.out -o graph.svg\ngraph callgrind.out --focus parse --depth 2 -o parse.pdf",
     READS | GROUP_OUTPUT | GROUP_TOP | GROUP_GRAPH | PROFILE | GROUP_TASK, run_graph},
    {"phases", "[INPUT...]", "the Kotlin compiler's phases, from a log made with -Xprofile-phases",
     "phases build.log\nphases build.log --csv\nphases build.log --columns name,median_ms,p95_ms",
     VIEW | GROUP_BY | GROUP_TASK, run_view},
    {"passes", "[INPUT...]", "compiler passes, from LLVM's or GCC's timers or clang's traces",
     "passes compile.log\npasses compile.log --by instance\npasses build/ --by detail",
     VIEW | GROUP_BY | GROUP_TASK, run_view},
    {"tasks", "[INPUT...]", "Gradle's tasks, from the page of --profile",
     "tasks profile.html\ntasks profile.html --by project", VIEW | GROUP_BY, run_view},
    {"build", "[INPUT...]", "task, phase and pass in one tree",
     "build profile.html build.log\nbuild profile.html link.log --task :app:linkRelease", VIEW | GROUP_TASK, run_view},
    {"memcheck", "[INPUT...]", "Memcheck's errors and leaks, at the lines to fix",
     "memcheck memcheck.log\nmemcheck memcheck.xml --hide '^xmalloc$'\nmemcheck memcheck.log --fail-if 'bytes > 0'",
     VIEW | GROUP_BY | GROUP_HIDE, run_view},
    {"size", "[INPUT...]", "lines of Kotlin in sources and klibs",
     "size src/ libs/\nsize shared.klib --by file", VIEW | GROUP_BY, run_view},
    {"info", "[INPUT...]", "what each input is, and its totals", "info callgrind.out", VIEW, run_view},
    {"diff", "OLD NEW | OLD... --to NEW...", "what changed, and whether it is more than noise",
     "diff old.out new.out\ndiff base/*.log --to head/*.log\ndiff @main @head --fail-if 'change_of_total_percent > 2'",
     ANY_VIEW | GROUP_COMPARE | GROUP_TO, run_diff},
    {"report", "[INPUT...] | OLD... --to NEW...", "one HTML page to explore and to share",
     "report callgrind.out -o report.html\nreport profile.html build.log -o build.html\n"
     "report base/*.log --to head/*.log -o change.html\nreport profkit.db -o trend.html",
     READS | GROUP_OUTPUT | PROFILE | GROUP_TASK | GROUP_SOURCE | GROUP_GRAPH | GROUP_COMPARE | GROUP_TO, run_report},
    {"import", "[INPUT...]", "save a run in the store", "import callgrind.out --label main", READS | GROUP_IMPORT, run_import},
    {"runs", "", "list or delete the stored runs", "runs\nruns --delete 3", LISTS | GROUP_RUNS, run_runs},
    {"history", "", "follow rows through the stored runs", "history\nhistory --name Linker",
     LISTS | GROUP_METRIC | GROUP_COMPARE, run_history},
    {"sql", "QUERY [INPUT...]", "a read-only query over the store or the inputs",
     "sql 'SELECT run, name, self FROM functions ORDER BY self DESC LIMIT 5'\n"
     "sql 'SELECT name, p95_ms FROM phases WHERE count > 1' build.log", VIEW, run_sql},
    {"export", "--to callgrind|pprof|folded [INPUT...]", "the profile for KCachegrind, pprof or a flame graph",
     "export --to callgrind gmon.out program -o callgrind.out\nexport --to pprof build.log -o build.pb.gz",
     READS | GROUP_OUTPUT | GROUP_TO | PROFILE | GROUP_TASK, run_export},
    {"completions", "bash|zsh|fish|man", "print a shell's completions, or the manual page",
     "completions bash", GROUP_GENERAL, run_completions},
    {"help", "[COMMAND]", "a command's examples, options and columns", "help flat", GROUP_GENERAL, run_help},
    {0},
};

const struct command natural_command = {NULL, .groups = ANY_VIEW, .run = run_view};

const struct option_entry option_table[] = {
    {"csv", 0, NULL, GROUP_TABLE, "write CSV, with plain numbers"},
    {"json", 0, NULL, GROUP_TABLE, "write JSON, with the inputs and warnings"},
    {"markdown", 0, NULL, GROUP_TABLE, "write a table for a pull request"},
    {"output", 'o', "FILE", GROUP_OUTPUT, "replace FILE on success; its extension picks the format"},
    {"top", 0, "N", GROUP_TOP, "show the first N rows, or draw N nodes (80)"},
    {"all", 0, NULL, GROUP_TOP, "show every row, on a terminal too"},
    {"sort", 0, "COLUMNS", GROUP_TABLE, "sort by COLUMN[:asc|:desc],...; numbers fall and text rises"},
    {"columns", 0, "COLUMNS", GROUP_TABLE, "show these columns, in this order"},
    {"name", 0, "TEXT", GROUP_TABLE, "keep the rows of this name, with or without its parameters"},
    {"match", 0, "REGEX", GROUP_TABLE, "keep the rows whose name matches"},
    {"exclude", 0, "REGEX", GROUP_TABLE, "drop the rows whose name matches"},
    {"where", 0, "SQL", GROUP_TABLE, "keep the rows that meet an expression over the columns"},
    {"fail-if", 0, "SQL", GROUP_TABLE, "exit with 3 if any row meets the expression"},
    {"by", 0, "KEY", GROUP_BY, "group the rows another way"},
    {"metric", 0, "NAME", GROUP_METRIC, "the event to show; the default is the first that is not zero"},
    {"hide", 0, "REGEX", GROUP_HIDE, "charge the functions that match to their callers"},
    {"keep-contexts", 0, NULL, GROUP_FOLD, "keep Valgrind's f'2 and f'g'h apart from f"},
    {"no-overhead", 0, NULL, GROUP_FOLD, "leave out the profiler's own code"},
    {"task", 0, "PATH", GROUP_TASK, "the Gradle task of a log that has no task headers"},
    {"source-dir", 0, "DIR", GROUP_SOURCE, "look for source files here"},
    {"context", 0, "N", GROUP_SOURCE, "lines to show around each that has a cost (3)"},
    {"min-node", 0, "PERCENT", GROUP_GRAPH, "leave out nodes that cost less, with their callees (0.5)"},
    {"min-edge", 0, "PERCENT", GROUP_GRAPH, "leave out edges that cost less (0.1)"},
    {"focus", 0, "REGEX", GROUP_GRAPH, "draw only what leads to or from the nodes that match"},
    {"ignore", 0, "REGEX", GROUP_GRAPH, "leave out the nodes that match, and what only they lead to"},
    {"depth", 0, "N", GROUP_GRAPH, "go at most N steps from the focus or the roots"},
    {"to", 0, "WHAT", GROUP_TO, "the start of a comparison's new side, or the format of an export"},
    {"view", 0, "NAME", GROUP_COMPARE, "the view to compare or follow; the default is the natural one"},
    {"inclusive", 0, NULL, GROUP_COMPARE, "take a function's inclusive cost in place of its self cost"},
    {"label", 0, "TEXT", GROUP_IMPORT, "name the run; runs that share a label are repetitions"},
    {"delete", 0, "RUN", GROUP_RUNS, "delete the run with this id, or all with this label"},
    {"db", 0, "FILE", GROUP_STORE, "the store; the default is $PROFKIT_DB, or else profkit.db"},
    {"format", 0, "NAME", GROUP_INPUT, "read the inputs as this format, or pick it from a directory"},
    {"debug-dir", 0, "DIR", GROUP_INPUT, "look here for the debug file of a stripped binary"},
    {"rate", 0, "HZ", GROUP_INPUT, "the true sampling rate of a gmon.out"},
    {"strict", 0, NULL, GROUP_INPUT, "make every warning an error"},
    {"force", 0, NULL, GROUP_INPUT, "go past a refusal, with a warning"},
    {"full-names", 0, NULL, GROUP_TOP, "do not shorten names"},
    {"color", 0, "WHEN", GROUP_GENERAL, "auto, always or never; --color alone is always, and NO_COLOR turns auto off"},
    {"quiet", 'q', NULL, GROUP_GENERAL, "print no notes and no progress"},
    {"help", 'h', NULL, GROUP_GENERAL, "show the help"},
    {"version", 0, NULL, GROUP_GENERAL, "show the version"},
    {0},
};
/* clang-format on */

const struct command *find_command(const char *name)
{
    for (const struct command *command = command_table; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}
