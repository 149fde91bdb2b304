/* The page that Gradle's --profile writes. A table is found by the heading before it, since the ids vary. */
#include "formats/markup.h"
#include "formats/reader.h"
#include "io/lines.h"

enum { MOST_BYTES = 256 << 20 };

struct gradle {
    struct reading *reading;
    uint32_t input;
    struct span heading;
    text_id project;
    int64_t total;
    id_vec twins; /* by item: an included build can repeat a path */
};

/* "[Dd][Hh][Mm]S[.FFF]s". The seconds can be 60.00, since Gradle's rounding does not carry. */
static bool parse_duration(struct span text, int64_t *duration)
{
    static const struct {
        const char *letter;
        int64_t seconds;
    } units[] = {{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}};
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

static void add_task(struct gradle *gradle, struct span path, int64_t duration, struct span outcome)
{
    struct builder *builder = gradle->reading->builder;
    uint32_t item =
        builder_item(builder, (struct item){ITEM_TASK, builder_text(builder, path), .group = gradle->project});
    if (!builder_allocated(builder, vec_extend(&gradle->twins, (size_t)item + 1)))
        return;
    uint32_t node = builder_node(builder, (struct node){gradle->input, 0, item, gradle->twins.at[item]++});
    builder_amount(builder, node, METRIC_TIME, duration);
    builder_attribute(builder, (struct attribute){node, ATTRIBUTE_OUTCOME, builder_text(builder, outcome)});
    builder_fits(builder, amount_add(&gradle->total, duration));
}

static void add_whole(struct gradle *gradle, struct span name, int64_t duration)
{
    struct builder *builder = gradle->reading->builder;
    struct metric metric = {builder_text(builder, name), CONTENT_TASKS, builder_string(builder, "ms"), MILLISECOND};
    builder_whole(builder, gradle->input, builder_metric(builder, metric), duration);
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
    if (!parse_duration(cells[1], &duration))
        builder_warn(builder, gradle->input, "%s:%ld: '%.*s' is no duration, so %.*s is left out; save the page again",
                     gradle->reading->path, xmlGetLineNo(row), SPAN_SHOWN(cells[1]), SPAN_SHOWN(cells[0]));
    else if (is_task && span_is(cells[2], "(total)"))
        gradle->project = builder_text(builder, cells[0]);
    else if (is_task)
        add_task(gradle, cells[0], duration, cells[2]);
    else if (span_is(cells[0], "Total Build Time"))
        builder_describe(builder, gradle->input, (struct input){.elapsed = duration});
    else if (!span_is(cells[0], "Task Execution")) /* the tasks' own sum is exact */
        add_whole(gradle, cells[0], duration);
}

static void take_page(struct gradle *gradle, const xmlDoc *page)
{
    struct builder *builder = gradle->reading->builder;
    add_whole(gradle, span_of("Task Execution"), 0);
    for (const xmlNode *node = xmlDocGetRootElement(page); node; node = markup_next(node)) {
        struct span text = node->type == XML_ELEMENT_NODE ? markup_text(node) : span_of("");
        if (markup_is(node, "h2"))
            gradle->heading = text;
        else if (markup_is(node, "tr"))
            take_row(gradle, node);
        else if (markup_is(node, "p") && span_take(&text, "Profiled build: "))
            builder_describe(builder, gradle->input, (struct input){.subject = builder_text(builder, text)});
        else if (markup_is(node, "a") && span_starts(text, "Gradle "))
            builder_describe(builder, gradle->input, (struct input){.producer = builder_text(builder, text)});
    }
    add_whole(gradle, span_of("Task Execution"), gradle->total);
}

static pk_error *read_text(struct reading *reading, struct text *text)
{
    AUTO(lines_free) struct lines lines = {reading->source, .strip_prefixes = true};
    for (struct span block = {"", 1}; block.len;) {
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
    struct gradle gradle = {reading, reading_input(reading, FORMAT_GRADLE, MILLISECOND), .heading = span_of("")};
    take_page(&gradle, page);
    vec_free(&gradle.twins);
    if (!end)
        builder_warn(reading->builder, gradle.input,
                     "%s: the page is cut short at byte %zu, so tasks may be missing; "
                     "copy it again from build/reports/profile/",
                     reading->path, html.len);
    return error_at(builder_check(reading->builder), "%s", reading->path);
}

static enum bid gradle_bid(const struct peek *peek)
{
    return span_find(peek->text, "<title>Profile report</title>") ? BID_LIKELY : BID_NONE;
}

const struct reader gradle_reader = {FORMAT_BIT(FORMAT_GRADLE), .bid = gradle_bid, .read = gradle_read};
