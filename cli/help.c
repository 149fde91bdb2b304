#include "help.h"

#include "messages.h"
#include "output.h"

#include <string.h>

const char help_introduction[] =
    "profkit reads what profilers and compilers leave behind, and says where the time went\n"
    "and what changed.\n";

const char help_inputs[] = "An INPUT is a file, -, a directory, a store, or @LABEL or @ID for a stored run. Formats\n"
                           "and compression are recognised by content. With none, profkit reads standard input,\n"
                           "or else the newest input in the current directory.\n";

const char help_statuses[] = "Exit status: 0 done, 1 bad input or failed output, 2 wrong usage, 3 a gate tripped.\n";

void for_each_described(const char *topic, void (*visit)(void *, const char *, const char *), void *context)
{
    pk_table *table = NULL;
    pk_error_free(pk_describe(topic, &table));
    for (size_t row = 0; table && row < pk_table_rows(table); row++)
        visit(context, pk_table_text(table, row, 0), pk_table_text(table, row, 1));
    pk_table_free(table);
}

struct gathering {
    const char *wanted; /* NULL for every name */
    char *words;
};

static void gather(void *context, const char *name, const char *second)
{
    struct gathering *gathering = context;
    size_t len = strlen(gathering->words);
    if (!gathering->wanted || strcmp(gathering->wanted, name) == 0)
        snprintf(gathering->words + len, WORDS_SIZE - len, "%s%s", len ? " " : "", gathering->wanted ? second : name);
}

const char *keys_of(const char *command, char words[WORDS_SIZE])
{
    *words = '\0';
    for_each_described("views", gather, &(struct gathering){.wanted = command, .words = words});
    return words;
}

const char *names_of(const char *topic, char words[WORDS_SIZE])
{
    *words = '\0';
    for_each_described(topic, gather, &(struct gathering){.wanted = NULL, .words = words});
    return words;
}

static void print_overview(FILE *stream)
{
    char formats[WORDS_SIZE];
    fprintf(stream,
            "%s\n  profkit perf.data\n  profkit phases build.log --csv\n  profkit flat gmon.out lib.so\n  profkit "
            "graph | dot -Tpng > "
            "graph.png\n\n"
            "usage: profkit COMMAND [INPUT...] [OPTION...]\n       profkit INPUT...    the view that suits the "
            "input\n\nCommands:\n",
            help_introduction);
    for (const struct command *command = command_table; command->name; command++)
        fprintf(stream, "  %-12s %s\n", command->name, command->summary);
    fprintf(stream, "\n%sFormats: %s\n\n%s", help_inputs, names_of("formats", formats), help_statuses);
}

struct column_printer {
    FILE *stream;
    bool started;
};

static void print_column(void *context, const char *name, const char *meaning)
{
    struct column_printer *printer = context;
    fprintf(printer->stream, "%s  %-24s %s\n", printer->started ? "" : "\nColumns:\n", name, meaning);
    printer->started = true;
}

void print_help(const struct command *command, FILE *stream)
{
    char keys[WORDS_SIZE], usage[64];
    if (!command->name) {
        print_overview(stream);
        return;
    }
    for (const char *line = command->examples; *line; line += strcspn(line, "\n"), line += *line == '\n')
        fprintf(stream, "  profkit %.*s\n", (int)strcspn(line, "\n"), line);
    fprintf(stream, "\nusage: profkit %s %s\n%s\n\nOptions:\n", command->name, command->operands, command->summary);
    for (const struct option_entry *option = option_table; option->name; option++) {
        if (!command_takes(command, option))
            continue;
        snprintf(usage, sizeof usage, "%.*s--%s %s", option->letter ? 4 : 0, (char[]){'-', option->letter, ',', ' '},
                 option->name, option->argument ? option->argument : "");
        bool lists_keys = option->group == GROUP_BY && *keys_of(command->name, keys);
        fprintf(stream, "  %-24s %s%s%s\n", usage, option->help, lists_keys ? ": " : "", lists_keys ? keys : "");
    }
    for_each_described(command->name, print_column, &(struct column_printer){.stream = stream, .started = false});
}

enum status run_help(struct invocation *invocation)
{
    const char *name = invocation->operand_count ? invocation->operands[0] : NULL;
    const struct command *command = name ? find_command(name) : &natural_command;
    char nearest[64];
    for (const struct command *other = command_table; !command && other->name; other++)
        if (pk_nearest(name, other->name, nearest, sizeof nearest))
            return fail(STATUS_USAGE, "unknown command '%s'; did you mean '%s'?", name, nearest);
    if (!command)
        return fail(STATUS_USAGE, "unknown command '%s'; profkit --help lists them", name);
    print_help(command, stdout);
    return output_finish_printed();
}
