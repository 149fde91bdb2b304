#include "formats/gprof/rounding.h"

#include <math.h>

/* A figure with the least and the most that it may stand for. */
struct range {
    double low, high;
};

static struct range around(int64_t value, int64_t margin)
{
    return (struct range){.low = (double)value - (double)margin, .high = (double)value + (double)margin};
}

/* gprof's figures are all too high by one factor, of up to 0.2%, which shows as shares that add up to more than all. */
static double excess_of(const struct gprof_report *report)
{
    return fmax((double)report->shares / ALL_SHARES, 1);
}

/* As printed: with the excess. */
static struct range share_of(const struct gprof_function *function)
{
    return (struct range){.low = ((double)function->share - function->share_margin) / ALL_SHARES,
                          .high = ((double)function->share + function->share_margin) / ALL_SHARES};
}

/* The samples that a share may stand for. The excess is itself uncertain, by the margins of the rows. */
static struct range samples_of(const struct gprof_report *report, const struct gprof_function *function, double total)
{
    struct range share = share_of(function);
    double excess = excess_of(report), doubt = report->rows.at[0].share_margin / ALL_SHARES * 4;
    return (struct range){.low = share.low * total / (excess > 1 ? excess + doubt : 1),
                          .high = share.high * total / fmax(excess - doubt, 1)};
}

/* Narrows the total by a time that is a known share of it. A figure that fits none of those before it is ignored. */
static void narrow(struct range *total, struct range time, struct range share)
{
    double low = fmax(total->low, time.low / share.high);
    double high = share.low > 0 ? fmin(total->high, time.high / share.low) : total->high;
    if (low <= high)
        *total = (struct range){.low = low, .high = high};
}

static struct range total_range(const struct gprof_report *report)
{
    struct range total = {.low = (double)gprof_time_step(report), .high = INFINITY}, shares = {0};
    for (const struct gprof_function *row = report->rows.at; row != report->rows.at + report->rows.len; row++) {
        struct range share = share_of(row);
        shares = (struct range){.low = shares.low + fmax(share.low, 0), .high = shares.high + share.high};
        narrow(&total, around(row->self, HUNDREDTH / 2), share);
        narrow(&total, around(row->cumulative, HUNDREDTH / 2), shares);
        if (row->calls)
            narrow(&total, around(row->self_by_calls, row->per_call_margin / 2), share);
    }
    return total;
}

static bool shares_are_whole_samples(const struct gprof_report *report, double samples)
{
    for (size_t i = 0; i < report->rows.len && report->rows.at[i].share; i++) {
        struct range own = samples_of(report, &report->rows.at[i], samples);
        if (ceil(own.low) > own.high)
            return false;
    }
    return true;
}

/* Of the counts in the range, the nearest to its middle of which all shares are whole samples. There is none where
 * gprof split a bin between two functions, and then the middle must do. */
static double likeliest_count(const struct gprof_report *report, struct range samples, bool *is_certain)
{
    enum { MOST_TRIED = 1000 };
    double middle = round((samples.low + samples.high) / 2), likeliest = middle;
    unsigned fitting = 0;
    for (int step = 0; step < MOST_TRIED && fitting < 2; step++) {
        int distance = (step + 1) / 2;
        double count = middle + (step % 2 ? distance : -distance);
        if (count >= samples.low && count <= samples.high && shares_are_whole_samples(report, count) && !fitting++)
            likeliest = count;
    }
    *is_certain = fitting == 1;
    return likeliest;
}

/* A share that may stand for a whole number of samples is taken to. */
static int64_t time_of(const struct gprof_report *report, const struct gprof_function *function, double samples)
{
    struct range possible = samples_of(report, function, samples);
    double stated = (double)function->share / ALL_SHARES / excess_of(report) * samples, whole = round(stated);
    bool is_whole = whole >= possible.low && whole <= possible.high;
    return llround((is_whole ? whole : stated) * (double)gprof_time_step(report));
}

/* An entry's share includes its callees. */
static void restore_children(const struct gprof_report *report, struct gprof_function *entry, double samples)
{
    if (!entry->has_entry)
        return;
    int64_t inclusive = time_of(report, entry, samples);
    entry->self = amount_min(entry->self, inclusive);
    entry->children = inclusive - entry->self;
}

/* A share has one decimal in the graph, so a difference within that is no time of callees. */
static void take_out_self(struct gprof_function *entry, const struct gprof_function *row)
{
    int64_t inclusive = entry->self + entry->children;
    entry->self = row->self;
    entry->children = share_of(entry).low > share_of(row).high ? amount_max(inclusive - row->self, 0) : 0;
}

bool gprof_loses_samples(const struct gprof_report *report)
{
    if (report->counts_cycles || !report->shares || (report->tick && report->tick % HUNDREDTH == 0))
        return false;
    if (report->tick && report->tick < HUNDREDTH)
        return true;
    /* The rate is a slow and odd one, or its line was not copied. */
    double sum = 0;
    for (size_t i = 0; i < report->rows.len; i++)
        sum += (double)report->rows.at[i].self;
    for (const struct gprof_function *row = report->rows.at; row != report->rows.at + report->rows.len; row++)
        if (fabs((double)row->self - (double)row->share / (double)report->shares * sum) >= sum / 100)
            return true;
    return false;
}

double gprof_restore_times(struct gprof_report *report)
{
    struct range total = total_range(report);
    if (total.high > (double)INT64_MAX / 4)
        return 0; /* no row has a share */
    bool is_certain;
    report->is_restored = true;
    double tick = (double)gprof_time_step(report);
    double samples =
        likeliest_count(report, (struct range){.low = total.low / tick, .high = total.high / tick}, &is_certain);
    FOR_IDS (id, report->entries)
        restore_children(report, &report->entries.at[id], samples);
    for (struct gprof_function *row = report->rows.at; row != report->rows.at + report->rows.len; row++) {
        uint32_t id = row->index ? set_find(&report->entries, row) : 0;
        row->self = time_of(report, row, samples);
        if (id && report->entries.at[id].has_entry)
            take_out_self(&report->entries.at[id], row);
    }
    return is_certain ? 0 : (total.high - total.low) / (total.high + total.low);
}
