/* What only a phase's single samples can tell: percentiles, the deviation, and the list itself. */
#include "analysis/statistics.h"
#include "families/builds/builds.h"

#include <math.h>

struct stretch {
    uint32_t item;
    text_id scope;
    uint32_t series;
};

static int by_group(const void *a, const void *b)
{
    const struct stretch *left = a, *right = b;
    if (left->item != right->item)
        return ORDER(left->item, right->item);
    return left->scope != right->scope ? ORDER(left->scope, right->scope) : ORDER(left->series, right->series);
}

/* Under --by, the samples of a phase are kept apart by task or by input. */
static text_id scope_of(const struct deriving *deriving, const struct series *series)
{
    const pk_options *options = deriving->options;
    if (!options->by || !span_among(span_of(options->by), "task input"))
        return 0;
    if (strcmp(options->by, "input") == 0)
        return deriving->facts->inputs.at[series->input].path;
    if (series->task)
        return deriving->facts->items.at[series->task].name;
    return options->task ? builder_string(deriving->builder, options->task) : 0;
}

struct samples {
    VEC(double) values;
    struct text list;
};

/* Each sample is followed by ", ". */
static void list_samples(struct span packed, struct text *list)
{
    static const char digits[10][4] = {"0, ", "1, ", "2, ", "3, ", "4, ", "5, ", "6, ", "7, ", "8, ", "9, "};
    for (uint64_t value; packed.len && text_reserve(list, 3 * packed.len);) {
        char *out = list->at + list->len;
        for (; packed.len && (unsigned char)*packed.at < 10; packed = span_from(packed, 1), out += 3)
            memcpy(out, digits[(unsigned char)*packed.at], 4); /* fast path: nine samples in ten */
        list->len = (size_t)(out - list->at);
        if (!span_take_varint(&packed, &value))
            return;
        text_integer(list, (int64_t)value);
        text_put(list, ", ");
    }
}

static bool unpack(const struct deriving *deriving, struct span packed, struct samples *samples)
{
    if (deriving->parts & PART_TIMES)
        list_samples(packed, &samples->list);
    for (uint64_t value; (deriving->parts & PART_SPREAD) && span_take_varint(&packed, &value);)
        if (!vec_push(&samples->values, (double)value))
            return false;
    return true;
}

static int64_t nanoseconds(double milliseconds)
{
    return milliseconds < 9e12 ? llround(milliseconds * MILLISECOND) : UNKNOWN;
}

static void insert_group(const struct deriving *deriving, struct inserter *rows, struct stretch group,
                         struct samples *samples)
{
    int64_t median = UNKNOWN, p95 = UNKNOWN, deviation = UNKNOWN;
    double *values = samples->values.at, mean;
    size_t count = samples->values.len;
    if (count) {
        sort_values(values, count);
        median = nanoseconds(quantile(values, count, 0.5));
        p95 = nanoseconds(quantile(values, count, 0.95));
    }
    if (count > 1)
        deviation = nanoseconds(sqrt(squared_deviations(values, count, &mean) / (double)(count - 1)));
    samples->list.len -= samples->list.len ? strlen(", ") : 0;
    INSERT(rows, spread, .id = group.item, .scope = or_null(group.scope), .median = median, .p95 = p95,
           .stddev = deviation,
           .times = deriving->parts & PART_TIMES ? derived_text(deriving, &samples->list) : UNKNOWN);
    samples->values.len = 0;
}

pk_error *derive_spread(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    AUTO(vec_free) VEC(struct stretch) stretches = {0};
    FOR_IDS (id, facts->series)
        TRY_ALLOC(vec_push(&stretches, (struct stretch){.item = facts->series.at[id].item,
                                                        .scope = scope_of(deriving, &facts->series.at[id]),
                                                        .series = id}));
    array_sort(stretches.at, stretches.len, sizeof *stretches.at, by_group);
    struct inserter rows = INSERTER(deriving, spread);
    struct samples samples = {0};
    for (size_t i = 0; i < stretches.len; i++) {
        const struct stretch *stretch = &stretches.at[i];
        builder_allocated(deriving->builder,
                          unpack(deriving, text_span(&facts->series.at[stretch->series].packed), &samples));
        if (i + 1 == stretches.len || stretch[1].item != stretch->item || stretch[1].scope != stretch->scope)
            insert_group(deriving, &rows, *stretch, &samples);
    }
    vec_free(&samples.values);
    text_free(&samples.list);
    return inserter_finish(&rows);
}
