/* Completions for bash, zsh and fish. */
#include "help.h"
#include "messages.h"
#include "output.h"

#include <string.h>

#define FOR_COMMANDS(command) for (const struct command *(command) = command_table; (command)->name; (command)++)
#define FOR_OPTIONS(option, command)                                                                                   \
    for (const struct option_entry *(option) = option_table; (option)->name; (option)++)                               \
        if (command_takes(command, option))

/* The values that an option can have under a command, or "" if they are files or free text. */
static const char *values_of(const struct command *command, const struct option_entry *option, char words[WORDS_SIZE])
{
    if (strcmp(option->name, "format") == 0 || strcmp(option->name, "view") == 0)
        return names_of(option->group == GROUP_INPUT ? "formats" : "views", words);
    if (strcmp(option->name, "color") == 0)
        return "auto always never";
    if (!command->name)
        return "";
    if (option->group == GROUP_BY)
        return keys_of(command->name, words);
    if (option->argument && strcmp(option->argument, "COLUMNS") == 0)
        return names_of(command->name, words);
    return option->group == GROUP_TO && strcmp(command->name, "export") == 0 ? "callgrind pprof folded trace" : "";
}

/* The words that a command's operand can be, or "" if it is a file or free text. */
static const char *operands_of(const struct command *command, char words[WORDS_SIZE])
{
    size_t len = 0;
    if (command->run != run_help)
        return command->run == run_completions ? "bash zsh fish man" : "";
    *words = '\0';
    for (const struct command *other = command_table; other->name && len < WORDS_SIZE; other++)
        len += (size_t)snprintf(words + len, WORDS_SIZE - len, "%s%s", len ? " " : "", other->name);
    return words;
}

/* Inside single quotes, in any of the three shells. zsh reads brackets and colons in a description too. */
static void print_description(const char *text, const char *special)
{
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_bash_cases(const struct command *command)
{
    char words[WORDS_SIZE];
    const char *pattern = command->name ? command->name : "*";
    FOR_OPTIONS (option, command) {
        const char *values = values_of(command, option, words);
        if (*values)
            printf("    %s:--%s:*) words='%s' ;;\n", pattern, option->name, values);
    }
    printf("    %s:*:-*) words='", pattern);
    FOR_OPTIONS (option, command)
        printf("--%s ", option->name);
    printf("' ;;\n    %s:*) words='%s' ;;\n", pattern, operands_of(command, words));
}

/* bash splits --by=file into three words. Where no word fits, it completes a file. */
static void print_bash(void)
{
    char words[WORDS_SIZE];
    puts("_profkit() {\n"
         "    local word=$2 previous=$3 words=\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $COMP_CWORD == 1 && $word != -* ]] && previous=");
    printf("    case ${COMP_WORDS[1]}:$previous:$word in\n    *::*) words='%s' ;;\n",
           operands_of(find_command("help"), words));
    FOR_COMMANDS (command)
        print_bash_cases(command);
    print_bash_cases(&natural_command);
    puts("    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _profkit profkit");
}

static void print_zsh_case(const struct command *command)
{
    char words[WORDS_SIZE];
    printf("%s) _arguments \\\n", command->name ? command->name : "*");
    FOR_OPTIONS (option, command) {
        const char *values = values_of(command, option, words);
        printf("    '*--%s%s[", option->name, option->argument ? "=" : "");
        print_description(option->help, "[]:");
        if (*values)
            printf("]:value:(%s)' \\\n", values);
        else
            printf("]%s' \\\n", option->argument ? ":value:_files" : "");
    }
    const char *operands = operands_of(command, words);
    if (*operands)
        printf("    '*:name:(%s)' ;;\n", operands);
    else
        puts("    '*:input:_files' ;;");
}

static void print_zsh(void)
{
    puts("#compdef profkit\nif [[ $CURRENT == 2 && $PREFIX != -* ]]; then\n    local -a names=(");
    FOR_COMMANDS (command) {
        printf("        '%s:", command->name);
        print_description(command->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command names\n    _files\n    return\nfi\ncase $words[2] in");
    FOR_COMMANDS (command)
        print_zsh_case(command);
    print_zsh_case(&natural_command);
    puts("esac");
}

static void start_fish_rule(const struct command *command)
{
    char words[WORDS_SIZE];
    printf("complete -c profkit -n '%s__profkit_is %s'", command->name ? "" : "not ",
           command->name ? command->name : operands_of(find_command("help"), words));
}

static void print_fish_rules(const struct command *command)
{
    char words[WORDS_SIZE];
    FOR_OPTIONS (option, command) {
        const char *values = values_of(command, option, words);
        start_fish_rule(command);
        printf(" -l %s", option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        if (*values)
            printf(" -x -a '%s'", values);
        printf("%s -d '", option->argument && !*values ? " -r" : "");
        print_description(option->help, "");
        puts("'");
    }
    const char *operands = operands_of(command, words);
    if (*operands) {
        start_fish_rule(command);
        printf(" -f -a '%s'\n", operands);
    }
}

/* Only the first word is the command: a later "build" is a directory, or the value of --view. */
static void print_fish(void)
{
    puts("function __profkit_is\n    set -l words (commandline -opc)\n    contains -- \"$words[2]\" $argv\nend");
    FOR_COMMANDS (command) {
        printf("complete -c profkit -n __fish_use_subcommand -a %s -d '", command->name);
        print_description(command->summary, "");
        puts("'");
        print_fish_rules(command);
    }
    print_fish_rules(&natural_command);
}

enum status run_completions(struct invocation *invocation)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } kinds[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}, {"man", print_manual_page}};
    for (size_t i = 0; invocation->operand_count == 1 && i < COUNT_OF(kinds); i++)
        if (strcmp(invocation->operands[0], kinds[i].name) == 0) {
            kinds[i].print();
            return output_finish_printed();
        }
    return fail(STATUS_USAGE, "completions takes bash, zsh, fish or man");
}
