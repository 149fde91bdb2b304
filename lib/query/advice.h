/* From figures to what to do about them. A family has a table of rules, and `explain` applies those that fit the
 * inputs. A rule reads the rows of ordinary views, so a user can look up each figure that it quotes. */
#pragma once

#include "query/query.h"

struct advisor;

struct advice_rule {
    const char *code;  /* a fixed word, on which scripts and gates rely */
    unsigned contents; /* it applies if the inputs have any of these */
    pk_error *(*apply)(struct advisor *advisor);
};

/* The rows that a rule wants. Rules that pass the same object share one result. */
struct rows_wanted {
    const char *view, *columns;
    const char *by, *metric; /* may be NULL */
    bool no_inline;
};

/* Every text is a whole sentence or two, apart from the subject. */
struct finding {
    const char *subject;
    double at_most_percent; /* the share of the whole that it touches; NAN if it is about the recording */
    const char *evidence, *advice;
};

struct advisor {
    pk_profile *profile;
    const struct facts *facts;
    const pk_options *options;
    const struct advice_rule *rule; /* the one being applied */
    pk_table *findings;
    VEC(struct fetched_rows *) fetched;
};

/* The rows are in no order, and last as long as the advisor. */
pk_error *advisor_rows(struct advisor *advisor, const struct rows_wanted *wanted, const struct query **rows);

void advise(struct advisor *advisor, struct finding finding);

void advisor_free(struct advisor *advisor);

/* Text for a finding, which lasts as long as the findings do. A failure is remembered by their table. */
const char *advisor_text(struct advisor *advisor, const char *format, ...) PRINTF_LIKE(2);
const char *advisor_amount(struct advisor *advisor, double value, const char *unit);
const char *advisor_count(struct advisor *advisor, double count);
const char *advisor_percent(struct advisor *advisor, double percent);
const char *advisor_time(struct advisor *advisor, int64_t nanoseconds);
const char *advisor_brief_name(struct advisor *advisor, struct span function);

static inline double row_number(const struct query *rows, const struct row *row, const char *column)
{
    return cell_number(table_get(rows->table, row, column));
}

/* Empty if it is unknown. It ends in a NUL. */
static inline struct span row_text(const struct query *rows, const struct row *row, const char *column)
{
    return cell_span(table_get(rows->table, row, column));
}

/* Of two rows, either of which may be NULL, the one with more in a column. */
static inline const struct row *row_with_more(const struct query *rows, const struct row *a, const struct row *b,
                                              const char *column)
{
    return !a || (b && row_number(rows, b, column) > row_number(rows, a, column)) ? b : a;
}

/* 0 if the whole is. */
static inline double percent_of(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}
