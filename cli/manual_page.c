/* profkit(1), in roff. */
#include "help.h"

#include <string.h>

static void print_roff(const char *text, size_t len)
{
    fputs("\\&", stdout);
    for (size_t i = 0; i < len; i++)
        if (text[i] == '-' || text[i] == '\\' || text[i] == '\'')
            fputs(text[i] == '-' ? "\\-" : text[i] == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(text[i]);
}

static void print_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_roff(text, strlen(text));
    fputs(after, stdout);
}

static void print_column(void *context, const char *name, const char *meaning)
{
    (void)context;
    print_line(".TP\n.I ", name, "\n");
    print_line("", meaning, "\n");
}

static void print_command(const struct command *command)
{
    char keys[WORDS_SIZE];
    printf(".SS %s ", command->name);
    print_line("", command->operands, "\n");
    print_line("", command->summary, "\n.PP\n.EX\n");
    for (const char *line = command->examples; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        fputs("profkit ", stdout);
        print_roff(line, strcspn(line, "\n"));
        putchar('\n');
    }
    fputs(".EE\n.PP\nOptions:", stdout);
    for (const struct option_entry *option = option_table; option->name; option++)
        if (command_takes(command, option))
            print_line(" \\-\\-", option->name, "");
    puts(".");
    if (*keys_of(command->name, keys))
        print_line("Keys of \\-\\-by: ", keys, ".\n");
    for_each_described(command->name, print_column, NULL);
}

void print_manual_page(void)
{
    char formats[WORDS_SIZE];
    printf(".TH PROFKIT 1 \"\" \"profkit %s\"\n.nh\n.ad l\n.SH NAME\nprofkit \\- tables, graphs and comparisons from "
           "profiles and build reports\n"
           ".SH SYNOPSIS\n.B profkit\n[\\fICOMMAND\\fR] [\\fIINPUT\\fR...] [\\fIOPTION\\fR...]\n.SH DESCRIPTION\n",
           pk_version());
    print_line("", help_introduction, "With no command, it shows the view that suits the input.\n.PP\n");
    print_line("", help_inputs, "");
    print_line(".PP\nFormats: ", names_of("formats", formats), ".\n.SH OPTIONS\n");
    for (const struct option_entry *option = option_table; option->name; option++) {
        fputs(".TP\n", stdout);
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_line("\\fB\\-\\-", option->name, "\\fR");
        print_line(" \\fI", option->argument ? option->argument : "", "\\fR\n");
        print_line("", option->help, "\n");
    }
    puts(".SH COMMANDS");
    for (const struct command *command = command_table; command->name; command++)
        print_command(command);
    puts(".SH ENVIRONMENT\n.TP\n.B PROFKIT_DB\nthe store, unless \\-\\-db names one\n.TP\n.B NO_COLOR\nif not empty, "
         "turns colour off\n.SH EXIT STATUS");
    print_line("", help_statuses, "");
}
