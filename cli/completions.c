/* Completions for bash, zsh and fish. */
#include "help.h"
#include "messages.h"

#include <string.h>

/* The values that an option can have under a command, or "" if they are files or free text. */
static const char *values_of(const struct command *command, const struct option_entry *option, char words[WORDS_SIZE])
{
    if (option->group == GROUP_BY)
        return keys_of(command->name, words);
    if (strcmp(option->name, "format") == 0 || strcmp(option->name, "view") == 0)
        return names_of(option->group == GROUP_INPUT ? "formats" : "views", words);
    if (strcmp(option->name, "color") == 0)
        return "auto always never";
    return option->group == GROUP_TO && strcmp(command->name, "export") == 0 ? "callgrind pprof folded" : "";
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

#define FOR_COMMANDS(command) for (const struct command *(command) = command_table; (command)->name; (command)++)
#define FOR_OPTIONS(option, command)                                                                                   \
    for (const struct option_entry *(option) = option_table; (option)->name; (option)++)                               \
        if ((option)->group & (command)->groups)

static void print_bash(void)
{
    char words[WORDS_SIZE];
    puts("_profkit() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n    case "
         "${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in");
    fputs("    *:\"$1\":* | help:help:*) words='", stdout);
    FOR_COMMANDS (command)
        printf("%s ", command->name);
    puts("' ;;");
    FOR_COMMANDS (command) {
        FOR_OPTIONS (option, command)
            if (*values_of(command, option, words))
                printf("    %s:--%s:*) words='%s' ;;\n", command->name, option->name,
                       values_of(command, option, words));
        printf("    %s:*:-*) words='", command->name);
        FOR_OPTIONS (option, command)
            printf("--%s ", option->name);
        puts("' ;;");
    }
    puts("    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _profkit profkit");
}

static void print_zsh(void)
{
    char words[WORDS_SIZE];
    puts("#compdef profkit\nif ((CURRENT == 2)); then\n    local -a names=(");
    FOR_COMMANDS (command) {
        printf("        '%s:", command->name);
        print_description(command->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command names\n    _files\n    return\nfi\ncase $words[2] in");
    FOR_COMMANDS (command) {
        printf("%s) _arguments \\\n", command->name);
        FOR_OPTIONS (option, command) {
            const char *values = values_of(command, option, words);
            printf("    '*--%s[", option->name);
            print_description(option->help, "[]:");
            printf(!option->argument ? "]' \\\n" : *values ? "]:value:(%s)' \\\n" : "]:value:_files%s' \\\n", values);
        }
        puts("    '*:input:_files' ;;");
    }
    puts("*) _files ;;\nesac");
}

static void print_fish(void)
{
    char words[WORDS_SIZE];
    FOR_COMMANDS (command) {
        printf("complete -c profkit -n __fish_use_subcommand -a %s -d '", command->name);
        print_description(command->summary, "");
        puts("'");
        FOR_OPTIONS (option, command) {
            const char *values = values_of(command, option, words);
            printf("complete -c profkit -n '__fish_seen_subcommand_from %s' -l %s ", command->name, option->name);
            printf(!option->argument ? "-d '" : *values ? "-x -a '%s' -d '" : "-r%s -d '", values);
            print_description(option->help, "");
            puts("'");
        }
    }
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
            return fflush(stdout) == 0
                       ? STATUS_DONE
                       : fail(STATUS_FAILED, "standard output: cannot write; check the room on the disk");
        }
    return fail(STATUS_USAGE, "completions takes bash, zsh, fish or man");
}
