#include "formats/log/steps.h"

struct command {
    struct span source, output;
    size_t sources;
    bool compiles;
};

static bool is_compiler(struct span word)
{
    struct span name = span_base_name(word);
    span_take_end(&name, ".exe");
    return !span_find(name, ":") && (span_is(name, "cc") || span_ends(name, "-cc") || span_find(name, "gcc") ||
                                     span_find(name, "g++") || span_find(name, "c++") || span_find(name, "clang"));
}

static bool is_source(struct span word)
{
    const char *dot = span_find_last(word, ".");
    return dot && *word.at != '-' && span_among(span_between(dot + 1, span_end(word)), "c cc cpp cxx c++ C m mm cu");
}

/* A word of the shell's, without its quotes. */
static struct span take_argument(struct span *line)
{
    *line = span_trim_start(*line);
    if (span_take(line, "\""))
        return span_until(line, '"');
    return span_take(line, "'") ? span_until(line, '\'') : span_word(line);
}

/* The compiler may follow a launcher or "cd DIRECTORY &&", but not the start of a diagnostic. */
static bool parse_command(struct span line, struct command *command)
{
    enum { MOST_WORDS_BEFORE = 5 };
    size_t before = 0;
    for (struct span word; !is_compiler(word = take_argument(&line));)
        if (++before > MOST_WORDS_BEFORE || span_ends(word, ":"))
            return false;
    *command = (struct command){0};
    for (struct span word; (word = take_argument(&line)).len || line.len;) {
        command->compiles |= span_is(word, "-c");
        if (span_is(word, "-o"))
            command->output = take_argument(&line);
        else if (is_source(word) && ++command->sources)
            command->source = word;
    }
    return command->compiles || command->output.len;
}

/* Ninja's "[3/10] ", or the "[ 30%] " of CMake's makefiles. */
static bool take_progress(struct span *line)
{
    struct span rest = *line;
    int64_t number;
    if (!span_take(&rest, "["))
        return false;
    rest = span_trim_start(rest);
    if (!span_take_number(&rest, &number) || !(span_starts(rest, "/") || span_starts(rest, "%")))
        return false;
    span_until(&rest, ']');
    *line = span_trim(rest);
    return true;
}

/* A description ends in the step's output, as in "Building CXX object a.o", "Linking target app" or "CXX a.o". */
static struct build_step described_step(struct span description)
{
    static const char *const nouns[] = {" object ", " executable ", " library ", " module ", " target "};
    struct command command;
    if (span_starts(description, "Built target "))
        return (struct build_step){0};
    if (parse_command(description, &command) && command.output.len)
        return (struct build_step){.name = command.output, .is_one_compile = command.compiles};
    for (size_t i = 0; i < COUNT_OF(nouns); i++) {
        const char *noun = span_find(description, nouns[i]);
        if (noun)
            return (struct build_step){.name = span_between(noun + strlen(nouns[i]), span_end(description)),
                                       .is_one_compile = i == 0};
    }
    const char *space = span_find_last(description, " ");
    return (struct build_step){.name = span_between(space ? space + 1 : description.at, span_end(description))};
}

/* The short lines of Automake and Kbuild: "  CC       a.o", "  CC [M]  a.o". */
static bool parse_short_line(struct span line, struct build_step *step)
{
    struct span tool = span_word(&line), name = span_word(&line);
    name = span_is(name, "[M]") ? span_word(&line) : name;
    *step = (struct build_step){.name = name, .is_one_compile = !span_ends(tool, "LD")};
    return span_among(tool, "CC CXX LD CCLD CXXLD") && name.len && !span_trim(line).len;
}

/* "make[1]: Entering directory '/src/net'" */
static bool take_directory(struct steps *steps, struct builder *builder, struct span line)
{
    if (!span_find(span_word(&line), "make["))
        return false;
    if (span_take(&line, " Entering directory ") && line.len > 2) {
        text_id name = builder_text(builder, span_base_name(span_between(line.at + 1, span_end(line) - 1)));
        builder_allocated(builder, vec_push(&steps->directories, name));
    } else if (span_starts(line, " Leaving directory ") && steps->directories.len) {
        steps->directories.len--;
    }
    return true;
}

/* Two directories of a recursive Make may each have a util.c. */
static void start_in_directory(const struct steps *steps, struct pending *pending, struct build_step step)
{
    AUTO(text_free) struct text path = {0};
    if (steps->directories.len && step.name.len && *step.name.at != '/') {
        text_add(&path, facts_text(builder_facts(pending->builder), steps->directories.at[steps->directories.len - 1]));
        text_char(&path, '/');
        text_add(&path, step.name);
        step.name = text_span(&path);
    }
    if (builder_allocated(pending->builder, !path.failed))
        pending_switch_step(pending, step);
}

void steps_line(struct steps *steps, struct log *log, struct span line)
{
    struct pending *pending = &log->pending;
    struct command command;
    struct build_step step;
    if (!pending->keeps_files || log->inputs[FORMAT_PHASES] || (pending->task && !pending_task(pending)->is_step))
        return; /* Gradle's tasks and Kotlin's phases say more */
    line = span_trim(line);
    if (take_progress(&line)) {
        step = described_step(line);
        steps->announced = step.name.len > 0;
        pending_switch_step(pending, step);
    } else if (steps->announced || take_directory(steps, pending->builder, line)) {
        return;
    } else if (parse_short_line(line, &step)) {
        start_in_directory(steps, pending, step);
    } else if (parse_command(line, &command)) {
        step.is_one_compile = command.compiles && command.sources == 1;
        step.name = step.is_one_compile ? command.source : command.output;
        start_in_directory(steps, pending, step);
    }
}

void steps_end(const struct log *log)
{
    if (log->pending.steps_overlap)
        note(log->reading->options,
             "%s: its jobs ran side by side, so a table cannot be given to a file; build with make -O or with Ninja",
             log->reading->path);
}

void steps_free(struct steps *steps)
{
    vec_free(&steps->directories);
}
