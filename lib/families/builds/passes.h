/* What the files that derive and show a compiler's passes share. */
#pragma once

#include "base/pattern.h"
#include "families/builds/builds.h"
#include "model/times.h"
#include "model/traces.h"

/* These add to PART_PASSES. */
enum {
    PART_DETAILS = LOCAL_PART(5),
    PART_FILE_TOTALS = LOCAL_PART(6),
    PART_FILE_PASSES = LOCAL_PART(7),
    PART_INCLUDES = 1 << 23,
    PART_TEMPLATES = 1 << 24,
    PART_FILE_DETAILS = 1 << 25, /* the rows of file_pass that are only for SQL */
};

/* A report's rank is 1 for the one that comes first. `nested` says that its rows contain each other. Its total is in
 * the time that --metric names. */
DERIVED_TABLE(report, 1, "title", title, rank, nested, total);
DERIVED_TABLE(pass, 1, NULL, id, report, name, wrapper, phase, instance, detail, count, wall, user, system, min, max);

/* A row only for a report that is not measured by one clock: which processor times count, or its threads' time. */
DERIVED_TABLE(report_measure, 2, "title", title, user, system, thread_time);

/* Every store has this table, which file_total has superseded. */
DERIVED_TABLE(report_input, 1, NULL, title, input, total);

DERIVED_TABLE(file_total, 2, NULL, id, report, input, wall, user, system, front_end, back_end);
DERIVED_TABLE(file_pass, 2, NULL, id, report, input, name, wrapper, detail, count, wall, user, system);

/* `in_system` says that the includer is no file of the user's. */
DERIVED_TABLE(inclusion, 2, NULL, id, report, header, includer, in_system, count, wall, self, chain);
DERIVED_TABLE(header, 2, NULL, id, report, header, includer, includers, count, wall, self, chain);
DERIVED_TABLE(template_set, 2, NULL, id, report, name, count, wall, self, instance);

struct file_verdict {
    text_id file;
    bool kept;
};

/* The compiled files that --input keeps. A file is a step of a log, or else an input. */
struct file_filter {
    const struct deriving *deriving;
    struct pattern pattern;
    SET(struct file_verdict, 1) verdicts;
};

pk_error *file_filter_start(struct file_filter *filter, const struct deriving *deriving);
bool file_filter_keeps(struct file_filter *filter, text_id file);
bool file_filter_keeps_trace(struct file_filter *filter, const struct trace *trace);
void file_filter_free(struct file_filter *filter);

/* The time that --metric names. */
struct time_metric {
    const char *column, *label;
    bool user, system; /* neither for the time by the clock */
};

pk_error *time_metric_of(const pk_options *options, const struct time_metric **metric);

pk_error *derive_passes(const struct deriving *deriving);

/* The steps of that. */
pk_error *write_reports(const struct deriving *deriving, const struct place *places, struct file_filter *filter);
pk_error *write_details(const struct deriving *deriving, struct file_filter *filter);
pk_error *write_includes(const struct deriving *deriving, struct file_filter *filter);
pk_error *write_templates(const struct deriving *deriving, struct file_filter *filter);

/* The view's heading and its layout (passes_screen.c). */
pk_error *passes_head(struct query *query);
pk_error *passes_lay_out(struct query *query);
