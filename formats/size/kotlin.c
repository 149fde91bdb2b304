/* Code, comment and blank lines of Kotlin. The lexer knows only what decides whether a character is in a comment:
 * comments nest, strings hide comment marks, and templates in strings hold code again. */
#include "base/bounds.h"
#include "formats/reader.h"
#include "io/lines.h"

/* A string, with the template that is open in it, if any. */
struct string {
    bool raw;
    size_t dollars; /* how many open a template */
    size_t braces;  /* 0 in the string's own text */
};

struct lexer {
    struct string strings[LIMIT_NESTING];
    size_t depth;
    size_t comments;
    bool has_code, too_deep;
};

static size_t run_of(const char *at, char c)
{
    size_t count = 0;
    while (at[count] == c)
        count++;
    return count;
}

/* Each of the next three takes one token, which is never past the line's end, and returns what follows it. */

static const char *in_comment(struct lexer *lexer, const char *at)
{
    bool opens = at[0] == '/' && at[1] == '*', closes = at[0] == '*' && at[1] == '/';
    lexer->comments += opens;
    lexer->comments -= closes;
    return at + 1 + (opens || closes);
}

static const char *in_string(struct lexer *lexer, const char *at)
{
    struct string *string = &lexer->strings[lexer->depth - 1];
    lexer->has_code = true;
    if (*at == '\\' && !string->raw && at[1] != '\n')
        return at + 2;
    if (*at != '"' && *at != '$')
        return at + 1;
    size_t count = *at == '"' && !string->raw ? 1 : run_of(at, *at);
    if (*at == '"')
        lexer->depth -= !string->raw || count >= 3; /* a raw string ends with the last three of a run */
    else if (at[count] == '{' && count >= string->dollars)
        string->braces = 1, count++;
    return at + count;
}

static const char *open_string(struct lexer *lexer, const char *at, size_t dollars)
{
    bool raw = at[1] == '"' && at[2] == '"';
    if (!(lexer->too_deep |= lexer->depth == LIMIT_NESTING))
        lexer->strings[lexer->depth++] = (struct string){.raw = raw, .dollars = dollars};
    return at + (raw ? 3 : 1);
}

static const char *in_code(struct lexer *lexer, const char *at, const char *end)
{
    char c = *at;
    if (c == '/' && (at[1] == '/' || at[1] == '*'))
        return at[1] == '/' ? end : in_comment(lexer, at);
    lexer->has_code |= !is_blank(c) && c != '\f';
    if (c == '"' || c == '$') {
        size_t dollars = run_of(at, '$');
        return at[dollars] == '"' ? open_string(lexer, at + dollars, dollars ? dollars : 1) : at + dollars;
    }
    if (c == '\'' || c == '`') {
        for (at++; at < end && *at != c; at++)
            at += c == '\'' && *at == '\\' && at + 1 < end;
        return at + (at < end);
    }
    if (lexer->depth && (c == '{' || c == '}'))
        c == '{' ? lexer->strings[lexer->depth - 1].braces++ : lexer->strings[lexer->depth - 1].braces--;
    return at + 1;
}

static enum metric_id classify(struct lexer *lexer, struct span line)
{
    const char *at = line.at, *end = span_end(line);
    while (is_blank(*at) || *at == '\f')
        at++;
    if (at == end)
        return METRIC_BLANK;
    for (lexer->has_code = false; at < end;)
        at = lexer->comments                                            ? in_comment(lexer, at)
             : lexer->depth && !lexer->strings[lexer->depth - 1].braces ? in_string(lexer, at)
                                                                        : in_code(lexer, at, end);
    if (lexer->depth && !lexer->strings[lexer->depth - 1].raw && !lexer->strings[lexer->depth - 1].braces)
        lexer->depth--; /* an ordinary string cannot go on, so an unclosed one spoils no more lines */
    return lexer->has_code ? METRIC_CODE : METRIC_COMMENT;
}

/* The sources of one directory are one input. */
static uint32_t group_node(struct reading *reading, uint32_t *input)
{
    struct builder *builder = reading->builder;
    const struct facts *facts = builder_facts(builder);
    struct item group = {.kind = ITEM_SOURCES,
                         .name = builder_string(builder, reading->origin),
                         .key = builder_string(builder, "[sources]")};
    text_id format = builder_string(builder, formats[FORMAT_KOTLIN].name);
    *input = reading->path == reading->origin ? 0 : (uint32_t)facts->inputs.len - 1;
    while (*input && facts->inputs.at[*input].format != format)
        --*input;
    if (!*input || facts->inputs.at[*input].path != group.name) {
        *input = reading_input(reading, FORMAT_KOTLIN, 1);
        builder_describe(builder, *input, (struct input){.path = group.name});
    }
    return builder_node(builder, (struct node){.input = *input, .item = builder_item(builder, group)});
}

static pk_error *kotlin_read(struct reading *reading)
{
    struct builder *builder = reading->builder;
    AUTO(lines_free) struct lines lines = {.source = reading->source};
    struct lexer lexer = {0};
    int64_t counts[FIXED_METRICS] = {0};
    for (struct span block = {"", 1}; block.len;) {
        TRY(lines_block(&lines, &block));
        for (struct span rest = block; rest.len && !lexer.too_deep;)
            counts[classify(&lexer, lines_take(&lines, &rest))]++;
        if (lexer.too_deep)
            return errorf(PK_ERROR_INPUT,
                          "%s:%" PRIu64 ": templates are nested deeper than the limit of %d; is it Kotlin?",
                          reading->path, lines.number, LIMIT_NESTING);
    }
    counts[METRIC_LINES] = (int64_t)lines.number;
    struct span path = span_of(reading->path), within = span_base_name(path);
    if (reading->path != reading->origin && span_take(&path, reading->origin))
        within = span_from(path, span_starts(path, "/"));
    uint32_t input, group = group_node(reading, &input);
    struct item file = {
        .kind = ITEM_FILE, .name = builder_string(builder, reading->path), .key = builder_text(builder, within)};
    uint32_t node =
        builder_node(builder, (struct node){.input = input, .parent = group, .item = builder_item(builder, file)});
    for (uint32_t metric = METRIC_LINES; metric <= METRIC_BLANK; metric++)
        builder_amount(builder, node, metric, counts[metric]);
    builder_whole(builder, input, METRIC_LINES, counts[METRIC_LINES]);
    if (lexer.comments || lexer.depth)
        builder_warn(builder, input,
                     "%s:%" PRIu64 ": the file ends inside a comment or a string, so it is cut short or "
                     "its counts are off; check that it compiles",
                     reading->path, lines.number);
    return reading_check(reading, lines.number);
}

static enum bid kotlin_bid(const struct peek *peek)
{
    struct span path = span_of(peek->path);
    if (!span_take_end(&path, ".gz") && !span_take_end(&path, ".xz"))
        span_take_end(&path, ".zst");
    return !peek->is_directory && (span_ends(path, ".kt") || span_ends(path, ".kts")) ? BID_CERTAIN : BID_NONE;
}

const struct reader kotlin_reader = {.formats = FORMAT_BIT(FORMAT_KOTLIN), .bid = kotlin_bid, .read = kotlin_read};
