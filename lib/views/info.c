/* What was read: a row for each input, format and metric. */
#include "views/view.h"

/* clang-format off */
static const struct column columns[] = {
    {"input", "r.input", UNIT_TEXT, .flags = COLUMN_NAME, .help = "the file"},
    {"format", "r.format", UNIT_TEXT, .help = "as --format names it"},
    {"producer", "r.producer", UNIT_TEXT, .help = "what wrote it, where the file says"},
    {"complete", "r.complete", UNIT_TEXT, .help = "yes, or no if it is cut short or damaged"},
    {"metric", "r.metric", UNIT_TEXT, .help = "an event, a report of timers, or a part of a build"},
    {"unit", "r.unit", UNIT_TEXT, .help = "what the total counts"},
    {"total", "CASE r.scale WHEN 1 THEN r.total ELSE r.total * 1.0 / r.scale END", UNIT_COST,
     .help = "the whole, with nothing counted twice"},
};

static const struct grouping groupings[] = {
    {NULL, "input_total r ORDER BY r.run, r.id, r.rowid", .shown = "input format producer complete metric unit total",
     .screen = "total metric format producer complete input", .diff_name = "metric", .diff_value = "total",
     .sql_view = "info"},
};
/* clang-format on */

static pk_error *head(struct query *query)
{
    text_printf(query_heading(query), "profkit %s shows it", natural_view(query->facts->families));
    return NULL;
}

const struct view info_view = {"info", PART_INPUTS,        ALL_OF(columns),       ALL_OF(groupings),
                               head,   "nothing was read", .screen_needs = "unit"};
