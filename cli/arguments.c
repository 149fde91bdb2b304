#include "cli.h"
#include "messages.h"

#include <getopt.h>
#include <string.h>
#include <unistd.h>

enum { MOST_OPTIONS = 96, FIRST_CODE = 256, LIST_SIZE = 1024 };

struct parser {
    struct invocation *invocation;
    const struct option_entry *used[MOST_OPTIONS]; /* by their place in the table */
};

static bool is(const struct option_entry *option, const char *name)
{
    return option->name && strcmp(option->name, name) == 0;
}

static void append_word(char *list, const char *word)
{
    size_t len = strlen(list);
    snprintf(list + len, LIST_SIZE - len, "%s ", word);
}

static enum status unknown_option(const char *typed, int letter)
{
    char names[LIST_SIZE] = "", word[64], nearest[64];
    for (const struct option_entry *option = option_table; option->name; option++)
        append_word(names, option->name);
    snprintf(word, sizeof word, "%.*s", (int)strcspn(typed + strspn(typed, "-"), "="), typed + strspn(typed, "-"));
    if (letter >= FIRST_CODE)
        return fail(STATUS_USAGE, "--%s takes no value", option_table[letter - FIRST_CODE].name);
    if (pk_nearest(word, names, nearest, sizeof nearest))
        return fail(STATUS_USAGE, "unknown option '%s'; did you mean '--%s'?", typed, nearest);
    return fail(STATUS_USAGE, "unknown option '%s'; profkit help COMMAND lists the options", typed);
}

static enum status take_format(struct invocation *invocation, const char *format)
{
    if (invocation->format && strcmp(invocation->format, format) != 0)
        return fail(STATUS_USAGE, "--%s and --%s cannot both be written; give one", invocation->format, format);
    invocation->format = format;
    return STATUS_DONE;
}

static bool take_own(struct invocation *invocation, const struct option_entry *option, const char *value)
{
    if (is(option, "output"))
        invocation->output = value;
    else if (is(option, "to"))
        invocation->to = value;
    else if (is(option, "color"))
        invocation->color = value ? value : "always";
    else if (is(option, "delete"))
        invocation->delete_run = value;
    else if (is(option, "help"))
        invocation->wants_help = true;
    else if (is(option, "version"))
        invocation->wants_version = true;
    else if (is(option, "quiet"))
        messages_quieten();
    else
        return false;
    return true;
}

/* What is not the command line's own goes to the library under the same name. */
static enum status take_option(struct invocation *invocation, const struct option_entry *option, const char *value)
{
    if (is(option, "csv") || is(option, "json") || is(option, "markdown"))
        return take_format(invocation, option->name);
    if (is(option, "to") && invocation->to)
        return fail(STATUS_USAGE, "--to can be given only once");
    if (is(option, "to"))
        invocation->to_position = invocation->operand_count;
    if (take_own(invocation, option, value))
        return STATUS_DONE;
    invocation->view = is(option, "view") ? value : invocation->view;
    invocation->label = is(option, "label") ? value : invocation->label;
    invocation->wants_flame |= is(option, "flame");
    if (is(option, "label") || is(option, "tag") || is(option, "last"))
        invocation->chooser = option->name;
    invocation->prunes |= is(option, "keep");
    invocation->has_gate |= is(option, "fail-if");
    pk_error *error = pk_options_set(invocation->options, option->name, value ? value : "1");
    /* It names the run that import saves, and chooses the runs of any other command. */
    return fail_with(error || !is(option, "label") ? error : pk_options_set(invocation->options, "only-label", value));
}

static bool is_when(const char *word)
{
    return strcmp(word, "auto") == 0 || strcmp(word, "always") == 0 || strcmp(word, "never") == 0;
}

static const struct option_entry *entry_of(int code)
{
    const struct option_entry *option = option_table;
    while (code < FIRST_CODE && option->letter != code)
        option++;
    return code < FIRST_CODE ? option : &option_table[code - FIRST_CODE];
}

/* The leading "-" keeps operands in their place among the options, which --to needs. */
static enum status scan(struct parser *parser, int count, char **arguments)
{
    struct invocation *invocation = parser->invocation;
    struct option longs[MOST_OPTIONS] = {0};
    for (int i = 0; option_table[i].name; i++)
        longs[i] = (struct option){.name = option_table[i].name,
                                   .has_arg = is(&option_table[i], "color") ? optional_argument
                                              : option_table[i].argument    ? required_argument
                                                                            : no_argument,
                                   .flag = NULL,
                                   .val = FIRST_CODE + i};
    enum status status = STATUS_DONE;
    for (int code, at = optind; !status && (code = getopt_long(count, arguments, "-:o:qh", longs, NULL)) != -1;
         at = optind) {
        if (code == 1) {
            invocation->operands[invocation->operand_count++] = optarg;
        } else if (code == ':') {
            status = fail(STATUS_USAGE, "%s needs a value", arguments[at]);
        } else if (code == '?') {
            status = unknown_option(arguments[at], optopt);
        } else {
            const struct option_entry *option = entry_of(code);
            bool takes_next = is(option, "color") && !optarg && optind < count && is_when(arguments[optind]);
            parser->used[option - option_table] = option;
            status = take_option(invocation, option,
                                 takes_next         ? arguments[optind++]
                                 : option->argument ? optarg
                                                    : NULL);
        }
    }
    while (!status && optind < count)
        invocation->operands[invocation->operand_count++] = arguments[optind++];
    return status;
}

/* The first operand is a command unless it could be an input. */
static enum status choose_command(struct invocation *invocation)
{
    const char *first = invocation->operand_count ? invocation->operands[0] : "";
    char names[LIST_SIZE] = "", nearest[64];
    if ((invocation->command = find_command(first))) {
        invocation->operands++;
        invocation->operand_count--;
        invocation->to_position -= invocation->to_position > 0;
        return STATUS_DONE;
    }
    invocation->command = &natural_command;
    for (const struct command *command = command_table; command->name; command++)
        append_word(names, command->name);
    if (*first && !strpbrk(first, "./@") && access(first, F_OK) != 0 &&
        pk_nearest(first, names, nearest, sizeof nearest))
        return fail(STATUS_USAGE, "'%s' is neither a command nor a file; did you mean '%s'?", first, nearest);
    return STATUS_DONE;
}

static bool is_source_file(const char *path)
{
    static const char extensions[] =
        " c cc cpp cxx c++ C h hh hpp hxx inl ipp tcc inc m mm s S asm rs go kt java swift "
        "zig d f f90 cs py rb php pl lua js ts ";
    const char *dot = strrchr(path, '.');
    char word[16];
    return dot && *path != '@' && (size_t)snprintf(word, sizeof word, " %s ", dot + 1) < sizeof word &&
           strstr(extensions, word);
}

/* "annotate main.c" is short for "annotate --file main.c". */
static enum status take_source_files(struct invocation *invocation)
{
    int kept = 0;
    enum status status = STATUS_DONE;
    if (!command_takes(invocation->command, &(struct option_entry){.name = "file"}))
        return STATUS_DONE;
    for (int i = 0; i < invocation->operand_count && !status; i++)
        if (is_source_file(invocation->operands[i]))
            status = fail_with(pk_options_set(invocation->options, "file", invocation->operands[i]));
        else
            invocation->operands[kept++] = invocation->operands[i];
    invocation->operand_count = kept;
    return status;
}

enum status parse_arguments(int count, char **arguments, struct invocation *invocation)
{
    struct parser parser = {.invocation = invocation};
    enum status status = scan(&parser, count, arguments);
    if (status || (status = choose_command(invocation)) || invocation->wants_help)
        return status;
    const char *name = invocation->command->name;
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (parser.used[i] && !command_takes(invocation->command, parser.used[i]))
            return name ? fail(STATUS_USAGE, "%s has no option --%s; see profkit help %s", name, parser.used[i]->name,
                               name)
                        : fail(STATUS_USAGE, "--%s needs a command; see profkit --help", parser.used[i]->name);
    if (invocation->color && !is_when(invocation->color))
        return fail(STATUS_USAGE, "--color takes auto, always or never, not '%s'", invocation->color);
    return take_source_files(invocation);
}
