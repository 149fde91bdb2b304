/* What is said about the binaries that an input lacks, or that were named in vain. */
#include "formats/binaries.h"

/* A binary with less of the whole than this is not worth a note of its own. */
static const double LEAST_NOTED_PERCENT = 0.5;
enum { MOST_NOTES = 3, SHOWN_ID_BYTES = 4 };

struct report {
    struct reading *reading;
    uint32_t input;
    const char *path, *noun;
    int64_t whole;
};

static double percent_of(const struct report *report, int64_t cost)
{
    return report->whole > 0 ? 100.0 * (double)cost / (double)report->whole : 0;
}

/* Such as "libgame.so (build id 3fa1c07e)". */
static const char *describe(const struct binary_use *use, struct text *text)
{
    struct span id = use->match.build_id;
    text_add(text, span_base_name(use->path));
    if (id.len) {
        text_put(text, " (build id ");
        build_id_to_hex((struct span){id.at, id.len < SHOWN_ID_BYTES ? id.len : SHOWN_ID_BYTES}, text);
        text_char(text, ')');
    }
    return text_string(text);
}

static void report_unnamed(const struct report *report, const struct binary_use *use)
{
    AUTO(text_free) struct text message = {0};
    const struct binary *binary = use->match.binary;
    text_printf(&message, "%s: %.1f%% of the %s have no name, in ", report->path, percent_of(report, use->unnamed),
                report->noun);
    describe(use, &message);
    if (!binary && use->match.other_build)
        text_printf(&message, ", since %s is another build, whose build id does not match; give the one that was run",
                    use->match.other_build);
    else if (!binary)
        text_put(&message, ", which was not found; name its unstripped copy, or give its folder with --debug-dir");
    else
        text_printf(&message, ", since %s is stripped; give its unstripped copy or its debug file with --debug-dir",
                    binary->path);
    const char *said = text_string(&message);
    if (!builder_allocated(report->reading->builder, !message.failed))
        return;
    if (use->match.outcome == BINARY_NAMED_WRONG)
        builder_warn(report->reading->builder, report->input, "%s", said);
    else
        note(report->reading->options, "%s", said);
}

/* The figures are right, but not for the reason that the user thinks. */
static void report_turned_down(const struct report *report, const struct binary_use *use)
{
    AUTO(text_free) struct text binary = {0};
    note(report->reading->options, "%s: %s is not used, as its build id does not match; the names in %s are from %s",
         report->path, use->match.other_build, describe(use, &binary),
         use->match.binary ? use->match.binary->path : "the recording");
}

static void report_unchecked(const struct report *report, const struct binary_use *uses, size_t count)
{
    const struct binary_use *largest = NULL;
    int64_t cost = 0;
    for (const struct binary_use *use = uses; use != uses + count; use++) {
        if (!use->match.binary || use->match.outcome != BINARY_FOUND_BY_NAME || use->cost <= use->unnamed)
            continue;
        cost = amount_capped_sum(cost, use->cost - use->unnamed);
        largest = !largest || use->cost > largest->cost ? use : largest;
    }
    if (largest && percent_of(report, cost) >= LEAST_NOTED_PERCENT)
        note(report->reading->options,
             "%s: %.1f%% of the %s are named from binaries for which it has no build id, such as %s; those names are "
             "wrong if one has been rebuilt since",
             report->path, percent_of(report, cost), report->noun, largest->match.binary->path);
}

static int by_unnamed(const void *a, const void *b)
{
    const struct binary_use *left = a, *right = b;
    return left->unnamed != right->unnamed ? ORDER(right->unnamed, left->unnamed) : ORDER(right->cost, left->cost);
}

void reading_report_binaries(struct reading *reading, uint32_t input, struct binary_use *uses, size_t count,
                             int64_t whole, const char *noun)
{
    const struct facts *facts = builder_facts(reading->builder);
    struct report report = {.reading = reading,
                            .input = input,
                            .path = facts_text(facts, facts->inputs.at[input].path).at,
                            .noun = noun,
                            .whole = whole};
    size_t noted = 0, others = 0;
    int64_t in_others = 0;
    array_sort(uses, count, sizeof *uses, by_unnamed);
    for (size_t i = 0; i < count; i++) {
        const struct binary_use *use = &uses[i];
        bool given_wrong = use->match.outcome == BINARY_NAMED_WRONG;
        if (use->match.other_build && (use->match.binary || (given_wrong && !use->unnamed)))
            report_turned_down(&report, use);
        if (use->unnamed <= 0 || (use->match.binary && !binary_is_stripped(use->match.binary)))
            continue;
        if (given_wrong || (noted++ < MOST_NOTES && percent_of(&report, use->unnamed) >= LEAST_NOTED_PERCENT)) {
            report_unnamed(&report, use);
        } else {
            others++;
            in_others = amount_capped_sum(in_others, use->unnamed);
        }
    }
    if (percent_of(&report, in_others) >= LEAST_NOTED_PERCENT)
        note(reading->options, "%s: %.1f%% of the %s have no name, in %zu other %s missing or stripped", report.path,
             percent_of(&report, in_others), noun, others, others == 1 ? "binary that is" : "binaries that are");
    if (count)
        report_unchecked(&report, uses, count);
}

/* Whether a search took the binary, or has already said why it did not. */
static bool is_accounted_for(const struct binaries *binaries, const struct binary *named)
{
    for (size_t i = 0; i < binaries->matches.len; i++) {
        const struct binary_match *match = &binaries->matches.at[i];
        if (match->binary == named || match->other_build == named->path ||
            (match->binary && named->build_id.len && span_equal(match->binary->build_id, named->build_id)))
            return true;
    }
    return false;
}

/* It is no warning, since someone may name all their libraries, and some of those have no samples. */
void report_unused_binaries(const struct binaries *binaries, const pk_options *options)
{
    bool any_missing = false;
    FOR_IDS (id, binaries->matches)
        any_missing |= !binaries->matches.at[id].binary;
    for (size_t i = 0, noted = 0; any_missing && i < binaries->named.len && noted < MOST_NOTES; i++) {
        if (is_accounted_for(binaries, binaries->named.at[i]))
            continue;
        note(options, "%s is not used: its build id does not match that of any binary with an address to name",
             binaries->named.at[i]->path);
        noted++;
    }
}
