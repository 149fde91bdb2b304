#include "query/advice.h"

#include "table/figures.h"
#include "table/names.h"

struct fetched_rows {
    const struct rows_wanted *wanted;
    pk_options options;
    struct query query;
};

pk_error *advisor_rows(struct advisor *advisor, const struct rows_wanted *wanted, const struct query **rows)
{
    for (size_t i = 0; i < advisor->fetched.len; i++)
        if (advisor->fetched.at[i]->wanted == wanted) {
            *rows = &advisor->fetched.at[i]->query;
            return NULL;
        }
    struct fetched_rows *fetched = arena_array(&advisor->findings->arena, 1, struct fetched_rows);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    TRY_ALLOC(fetched && vec_push(&advisor->fetched, fetched));
    *fetched = (struct fetched_rows){.wanted = wanted, .options = options_unfiltered(advisor->options)};
    fetched->options.by = wanted->by;
    fetched->options.metric = wanted->metric;
    fetched->options.no_inline = wanted->no_inline;
    fetched->options.on_message = NULL; /* the view's notes are about rows that the user does not see */
    *rows = &fetched->query;
    TRY(query_start(&fetched->query, advisor->profile, wanted->view, &fetched->options));
    return query_rows(&fetched->query, wanted->columns);
}

void advise(struct advisor *advisor, struct finding finding)
{
    pk_table *table = advisor->findings;
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    table_set(table, row, "code", cell_text(span_of(advisor->rule->code)));
    table_set(table, row, "subject", table_text(table, span_of(finding.subject)));
    table_set(table, row, "at_most_percent", cell_real(finding.at_most_percent > 100 ? 100 : finding.at_most_percent));
    table_set(table, row, "evidence", cell_text(span_of(finding.evidence)));
    table_set(table, row, "advice", cell_text(span_of(finding.advice)));
}

void advisor_free(struct advisor *advisor)
{
    for (size_t i = 0; i < advisor->fetched.len; i++)
        query_free(&advisor->fetched.at[i]->query);
    vec_free(&advisor->fetched);
}

/* Frees the text. */
static const char *keep(struct advisor *advisor, struct text *text)
{
    struct cell copy = table_text(advisor->findings, text_span(text));
    advisor->findings->arena.failed |= text->failed;
    text_free(text);
    return cell_span(copy).at;
}

const char *advisor_text(struct advisor *advisor, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return keep(advisor, &text);
}

const char *advisor_amount(struct advisor *advisor, double value, const char *unit)
{
    struct text text = {0};
    figure_amount(&text, value, unit);
    return keep(advisor, &text);
}

const char *advisor_count(struct advisor *advisor, double count)
{
    struct text text = {0};
    figure_count(&text, count < 9e18 ? (int64_t)(count + 0.5) : INT64_MAX);
    return keep(advisor, &text);
}

const char *advisor_percent(struct advisor *advisor, double percent)
{
    struct text text = {0};
    figure_percent(&text, percent);
    return keep(advisor, &text);
}

const char *advisor_time(struct advisor *advisor, int64_t nanoseconds)
{
    return advisor_amount(advisor, (double)nanoseconds / SECOND, "seconds");
}

const char *advisor_brief_name(struct advisor *advisor, struct span function)
{
    struct text text = {0};
    name_brief(&text, function);
    return keep(advisor, &text);
}
