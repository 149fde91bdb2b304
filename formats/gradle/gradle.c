/* The page that Gradle's --profile writes. A table is found by the heading before it, since the ids vary. */
#include "formats/markup.h"
#include "formats/reader.h"
#include "io/lines.h"
#include "model/timeline.h"

#include <stdlib.h>

enum { MOST_BYTES = 256 << 20 };

/* A total that the page states, and the rows that it is the total of. */
struct stated_sum {
    struct span name;
    int64_t stated; /* UNKNOWN if the page has none */
    int64_t added, rounding;
};

struct gradle {
    struct reading *reading;
    struct task_list tasks;
    struct span heading;
    struct stated_sum project, all;
    bool is_damaged; /* a warning has said so, and then the sums say nothing new */
};

/* "[Dd][Hh][Mm]S[.FFF]s". The seconds can be 60.00, since Gradle's rounding does not carry. */
static bool parse_duration(struct span text, int64_t *duration)
{
    static const struct {
        const char *letter;
        int64_t seconds;
    } units[] = {{.letter = "d", .seconds = 86400},
                 {.letter = "h", .seconds = 3600},
                 {.letter = "m", .seconds = 60},
                 {.letter = "s", .seconds = 1}};
    *duration = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct span rest = text;
        int64_t part;
        if (!span_take_fixed(&rest, 9, &part) || !span_take(&rest, units[i].letter))
            continue;
        if (__builtin_mul_overflow(part, units[i].seconds, &part) || !amount_add(duration, part))
            return false;
        text = rest;
        if (!text.len)
            return units[i].seconds == 1;
    }
    return false;
}

/* From a minute on, a figure has only two decimals. */
static int64_t rounding_of(int64_t duration)
{
    return duration >= 60 * (int64_t)SECOND ? 5 * MILLISECOND : 0;
}

static void check_sum(struct gradle *gradle, const struct stated_sum *sum)
{
    if (gradle->is_damaged || sum->stated == UNKNOWN ||
        llabs(sum->stated - sum->added) <= sum->rounding + rounding_of(sum->stated))
        return;
    gradle->is_damaged = true;
    builder_contradiction(gradle->tasks.builder, gradle->tasks.input,
                          "%s: the tasks of %.*s add up to %" PRId64 " ms, but the page states %" PRId64
                          " ms, so rows are missing or were edited; copy it again from build/reports/profile/",
                          gradle->reading->path, SPAN_SHOWN(sum->name), sum->added / MILLISECOND,
                          sum->stated / MILLISECOND);
}

static void add_to_sum(struct stated_sum *sum, int64_t duration)
{
    sum->added = amount_capped_sum(sum->added, duration);
    sum->rounding += rounding_of(duration);
}

/* A project's total comes before its tasks. */
static void take_task_row(struct gradle *gradle, struct span name, int64_t duration, struct span result)
{
    if (span_is(result, "(total)")) {
        check_sum(gradle, &gradle->project);
        gradle->project = (struct stated_sum){.name = name, .stated = duration};
        return;
    }
    task_list_add(
        &gradle->tasks,
        (struct task){.name = name, .outcome = result, .project = gradle->project.name, .duration = duration});
    add_to_sum(&gradle->project, duration);
    add_to_sum(&gradle->all, duration);
}

static void take_row(struct gradle *gradle, const xmlNode *row)
{
    struct builder *builder = gradle->reading->builder;
    struct span cells[3] = {span_of(""), span_of(""), span_of("")};
    size_t count = 0;
    int64_t duration;
    for (const xmlNode *cell = row->children; cell && count < COUNT_OF(cells); cell = cell->next)
        if (markup_is(cell, "td"))
            cells[count++] = markup_text(cell);
    bool is_task = span_is(gradle->heading, "Task Execution");
    if (!count || (!is_task && !span_is(gradle->heading, "Summary")))
        return;
    if (!parse_duration(cells[1], &duration)) {
        gradle->is_damaged = true;
        builder_warn(builder, gradle->tasks.input,
                     "%s:%ld: '%.*s' is no duration, so %.*s is left out; save the page again", gradle->reading->path,
                     xmlGetLineNo(row), SPAN_SHOWN(cells[1]), SPAN_SHOWN(cells[0]));
    } else if (is_task) {
        take_task_row(gradle, cells[0], duration, cells[2]);
    } else if (span_is(cells[0], "Total Build Time")) {
        builder_describe(builder, gradle->tasks.input, (struct input){.elapsed = duration});
    } else if (span_is(cells[0], "Task Execution")) {
        gradle->all.stated = duration;
    } else {
        task_list_total(&gradle->tasks, cells[0], duration);
    }
}

/* The sum of the tasks is the first of the input's wholes. */
static void take_page(struct gradle *gradle, const xmlDoc *page)
{
    struct builder *builder = gradle->reading->builder;
    uint32_t input = gradle->tasks.input;
    task_list_total(&gradle->tasks, span_of(TASKS_WHOLE), 0);
    for (const xmlNode *node = xmlDocGetRootElement(page); node; node = markup_next(node)) {
        struct span text = node->type == XML_ELEMENT_NODE ? markup_text(node) : span_of("");
        if (markup_is(node, "h2"))
            gradle->heading = text;
        else if (markup_is(node, "tr"))
            take_row(gradle, node);
        else if (markup_is(node, "p") && span_take(&text, "Profiled build: "))
            builder_describe(builder, input, (struct input){.subject = builder_text(builder, text)});
        else if (markup_is(node, "a") && span_starts(text, "Gradle "))
            builder_describe(builder, input, (struct input){.producer = builder_text(builder, text)});
    }
    check_sum(gradle, &gradle->project);
    check_sum(gradle, &gradle->all);
    task_list_finish(&gradle->tasks, NULL, 0);
}

static pk_error *read_text(struct reading *reading, struct text *text)
{
    AUTO(lines_free) struct lines lines = {.source = reading->source, .strip_prefixes = true};
    for (struct span block = span_of("\n"); block.len;) {
        TRY(lines_block(&lines, &block));
        text_repaired(text, block);
        TRY_ALLOC(!text->failed);
        if (text->len > MOST_BYTES)
            return errorf(PK_ERROR_INPUT, "%s: over the limit of %d MiB for a Gradle page; profile fewer projects",
                          reading->path, MOST_BYTES >> 20);
    }
    return NULL;
}

static pk_error *gradle_read(struct reading *reading)
{
    AUTO(text_free) struct text text = {0};
    TRY(read_text(reading, &text));
    /* The parser would close a cut cell without a word, so a page without its end is taken to its last whole row. */
    struct span html = text_span(&text);
    const char *end = span_find_last(html, "</html>"), *last = end ? end : span_find_last(html, "</tr>");
    if (!last || !span_find(html, "Profile report"))
        return errorf(PK_ERROR_INPUT,
                      "%s: cut short before its tables, or not the page of Gradle's --profile; copy it "
                      "again from build/reports/profile/",
                      reading->path);
    AUTO(markup_free) xmlDoc *page = NULL;
    TRY(markup_parse_html(span_between(html.at, last + strlen(end ? "</html>" : "</tr>")), &page));
    if (!page)
        return errorf(PK_ERROR_INPUT,
                      "%s: the page is past a limit of the HTML parser (256 levels, or 10 MB in one "
                      "text); copy it again from build/reports/profile/",
                      reading->path);
    struct gradle gradle = {
        .reading = reading,
        .tasks = {.builder = reading->builder, .input = reading_input(reading, FORMAT_GRADLE, MILLISECOND)},
        .heading = span_of(""),
        .project = {.stated = UNKNOWN},
        .all = {.name = span_of("the build"), .stated = UNKNOWN},
        .is_damaged = !end};
    take_page(&gradle, page);
    task_list_free(&gradle.tasks);
    if (!end)
        builder_warn(reading->builder, gradle.tasks.input,
                     "%s: the page is cut short at byte %zu, so tasks may be missing; "
                     "copy it again from build/reports/profile/",
                     reading->path, html.len);
    return error_at(builder_check(reading->builder), "%s", reading->path);
}

static enum bid gradle_bid(const struct peek *peek)
{
    return span_find(peek->text, "<title>Profile report</title>") ? BID_LIKELY : BID_NONE;
}

const struct reader gradle_reader = {.formats = FORMAT_BIT(FORMAT_GRADLE), .bid = gradle_bid, .read = gradle_read};
