/* Valgrind's Massif. Every snapshot's figures are kept, but only the peak's tree is of use, and which that is shows
 * only at the end. So trees are checked and copied as text while they can still matter, and only one or two are parsed.
 */
#include "formats/heap/massif_tree.h"
#include "io/lines.h"

/* The lines of a snapshot, in their order. */
enum expected { HEADER, SNAPSHOT, TIME, HEAP, EXTRA, STACKS, TREE_KIND, NODE, NEXT_SOUND_SNAPSHOT };

/* Why a tree is kept. The latest is also the one being read. */
enum tree_role { LATEST, MARKED, UP_TO_LARGEST, TREE_ROLES };

#define NO_SNAPSHOT SIZE_MAX

/* One run's file. Several may have been joined into an input. */
struct massif {
    struct reading *reading;
    uint32_t input;
    enum expected expected;
    text_id time_unit;
    bool counts_pages;
    bool after_rule;       /* the last line was "#---", which starts a snapshot */
    int64_t number;        /* of the next snapshot */
    int64_t awaited_nodes; /* of the tree being read */
    struct snapshot current;
    VEC(struct snapshot) snapshots;
    size_t marked, largest;
    struct massif_tree trees[TREE_ROLES];
    struct massif_tree *kept[TREE_ROLES]; /* roles may share a tree, or have none */
    bool largest_has_tree;
    struct heap_frames frames;
};

static void massif_free(struct massif *massif)
{
    vec_free(&massif->snapshots);
    heap_frames_free(&massif->frames);
    for (size_t i = 0; i < TREE_ROLES; i++) {
        vec_free(&massif->trees[i].nodes);
        text_free(&massif->trees[i].lines);
    }
}

static struct massif massif_start(struct reading *reading)
{
    return (struct massif){.reading = reading,
                           .input = reading_input(reading, FORMAT_MASSIF, 1),
                           .marked = NO_SNAPSHOT,
                           .largest = NO_SNAPSHOT,
                           .frames = {.builder = reading->builder, .keeps_lines = reading->details & DETAIL_LINES}};
}

static void damaged(struct massif *massif, uint64_t line, const char *what)
{
    builder_warn(massif->reading->builder, massif->input,
                 "%s:%" PRIu64 ": %s, so snapshots are missing or incomplete, perhaps the peak; copy the file again",
                 massif->reading->path, line, what);
    massif->expected = NEXT_SOUND_SNAPSHOT;
}

static void header_line(struct massif *massif, struct span line)
{
    struct builder *builder = massif->reading->builder;
    if (span_take(&line, "cmd:")) {
        builder_describe(builder, massif->input, (struct input){.subject = builder_text(builder, span_trim(line))});
    } else if (span_take(&line, "desc:")) {
        massif->counts_pages |= span_find(line, "--pages-as-heap=yes") != NULL;
        if (span_starts(span_trim(line), "xtree"))
            builder_fail(builder, errorf(PK_ERROR_INPUT,
                                         "it is the output of --xtree-memory, whose snapshots are not in time; give "
                                         "--xtree-memory-file a name that ends in .kcg, or give massif.out.PID"));
    } else if (span_take(&line, "time_unit:")) {
        line = span_trim(line);
        massif->time_unit = builder_text(builder, span_is(line, "i")   ? span_of("instructions")
                                                  : span_is(line, "B") ? span_of("bytes")
                                                                       : line);
        massif->expected = SNAPSHOT;
    }
}

static void add_snapshot(struct massif *massif)
{
    struct builder *builder = massif->reading->builder;
    if (massif->snapshots.len == LIMIT_SNAPSHOTS) {
        builder_fail(builder, errorf(PK_ERROR_INPUT, "more snapshots than the limit of %d; give one run at a time",
                                     LIMIT_SNAPSHOTS));
        return;
    }
    bool is_largest = massif->largest == NO_SNAPSHOT ||
                      snapshot_total(&massif->current) >= snapshot_total(&massif->snapshots.at[massif->largest]);
    if (!builder_allocated(builder, vec_push(&massif->snapshots, massif->current)) || !is_largest)
        return;
    massif->largest = massif->snapshots.len - 1;
    massif->largest_has_tree = false;
    massif->kept[UP_TO_LARGEST] = massif->kept[LATEST];
}

static void start_tree(struct massif *massif, bool is_marked)
{
    struct massif_tree *tree = massif->trees;
    while (tree == massif->kept[MARKED] || tree == massif->kept[UP_TO_LARGEST])
        tree++;
    tree->lines.len = tree->nodes.len = 0;
    tree->heap = massif->current.heap;
    massif->kept[LATEST] = tree;
    if (is_marked) {
        massif->marked = massif->snapshots.len - 1;
        massif->kept[MARKED] = tree;
    }
    if (massif->largest == massif->snapshots.len - 1) {
        massif->largest_has_tree = true;
        massif->kept[UP_TO_LARGEST] = tree;
    }
    massif->awaited_nodes = 1;
    massif->expected = NODE;
}

/* Each of these says whether the line is what was expected. */
static bool tree_kind_line(struct massif *massif, struct span line)
{
    if (!span_take(&line, "heap_tree=") || !span_among(line, "empty detailed peak"))
        return false;
    massif->expected = SNAPSHOT;
    if (!span_is(line, "empty"))
        start_tree(massif, span_is(line, "peak"));
    return true;
}

static bool node_line(struct massif *massif, struct span line, bool unterminated)
{
    struct massif_tree *tree = massif->kept[LATEST];
    struct text *lines = &tree->lines;
    struct massif_node node;
    if (!massif_parse_node(line, &node) || (unterminated && !massif_node_is_whole(&node)) ||
        !amount_add(&massif->awaited_nodes, node.children - 1))
        return false;
    massif->counts_pages |= !lines->len && span_starts(node.text, "(page allocation");
    text_add(lines, line);
    text_char(lines, '\n');
    builder_allocated(massif->reading->builder, !lines->failed);
    if (tree == massif->kept[MARKED]) /* it will all but surely be needed */
        massif_parse_lines(tree, &massif->frames);
    massif->expected = massif->awaited_nodes ? NODE : SNAPSHOT;
    return true;
}

static bool figure_line(struct massif *massif, struct span line)
{
    static const char *const keys[] = {
        [TIME] = "time=", [HEAP] = "mem_heap_B=", [EXTRA] = "mem_heap_extra_B=", [STACKS] = "mem_stacks_B="};
    int64_t *const figures[] = {[TIME] = &massif->current.time,
                                [HEAP] = &massif->current.heap,
                                [EXTRA] = &massif->current.extra,
                                [STACKS] = &massif->current.stacks};
    if (!span_take(&line, keys[massif->expected]) || !span_take_number(&line, figures[massif->expected]) || line.len)
        return false;
    if (massif->expected++ == STACKS)
        add_snapshot(massif);
    return true;
}

static bool is_inside_snapshot(const struct massif *massif)
{
    return massif->expected >= TIME && massif->expected <= NODE;
}

/* What follows the last snapshot, such as a shell's prompt, is no damage unless it looks like part of one. */
static void read_line(struct massif *massif, const struct lines *lines, struct span line)
{
    struct span rest = line;
    struct massif_node node;
    int64_t number;
    bool sound = true;
    if (massif->expected == HEADER) {
        header_line(massif, line);
    } else if (span_take(&rest, "snapshot=") && span_take_number(&rest, &number)) {
        if (is_inside_snapshot(massif) || (massif->expected == SNAPSHOT && number != massif->number))
            damaged(massif, lines->number, "lines before this one are lost");
        massif->number = amount_capped_sum(number, 1);
        massif->expected = TIME;
    } else if (massif->expected == NODE) {
        sound = node_line(massif, line, lines->unterminated);
    } else if (massif->expected == TREE_KIND) {
        sound = tree_kind_line(massif, line);
    } else if (massif->expected == SNAPSHOT) {
        sound = !span_starts(line, "mem_") && !massif_parse_node(line, &node) &&
                !(lines->unterminated && (*line.at == '#' || span_has_prefix(span_of("snapshot="), line)));
    } else if (massif->expected != NEXT_SOUND_SNAPSHOT) {
        sound = !lines->unterminated && figure_line(massif, line);
    }
    if (!sound)
        damaged(massif, lines->number, lines->unterminated ? "the file is cut short" : "this line is damaged");
}

/* Massif looks for a peak only when a block is freed, so a heap that grows to the end has no mark, or a stale one. */
static bool mark_is_true(const struct massif *massif)
{
    if (massif->marked == NO_SNAPSHOT)
        return false;
    int64_t marked = snapshot_total(&massif->snapshots.at[massif->marked]);
    return snapshot_total(&massif->snapshots.at[massif->largest]) - marked <= marked / 100;
}

static void warn_of_mark(const struct massif *massif)
{
    builder_warn(massif->reading->builder, massif->input,
                 "%s: %s, as Massif looks for a peak only when a block is freed. The largest snapshot stands for the "
                 "peak, which may be higher%s; valgrind --tool=dhat finds it exactly",
                 massif->reading->path,
                 massif->marked == NO_SNAPSHOT ? "no snapshot is marked as the peak"
                                               : "the heap grew past the snapshot that is marked as the peak",
                 massif->largest_has_tree ? "" : ", and its holders are an earlier snapshot's");
}

static void charge_peak(struct massif *massif, const struct snapshot *peak, struct massif_tree *tree)
{
    struct builder *builder = massif->reading->builder;
    massif->frames.keeps_allocators = massif->counts_pages;
    /* The unit keeps the two modes from being compared. */
    const char *unit = massif->counts_pages ? "mapped bytes" : "bytes";
    struct massif_charge charge = {.frames = &massif->frames,
                                   .thread = heap_thread(builder, massif->input, NO_THREAD_ID),
                                   .metric = heap_metric(builder, massif->input, PEAK_METRIC, unit, peak->heap)};
    if (tree && tree->heap > peak->heap)
        tree = NULL;
    if (tree && !massif_charge_tree(&charge, tree))
        builder_contradiction(builder, massif->input,
                              "%s: the bytes in the peak's tree do not add up, so its holders may be wrong; copy the "
                              "file again",
                              massif->reading->path);
    massif_charge_unknown(&charge, "[after the last tree]", peak->heap - (tree ? tree->heap : 0));
}

static pk_error *finish_run(struct massif *massif, uint64_t line)
{
    struct builder *builder = massif->reading->builder;
    if (!massif->snapshots.len)
        return errorf(PK_ERROR_INPUT,
                      "%s:%" PRIu64 ": it has no whole snapshot of Massif's, so it is cut short or is another kind of "
                      "file; give the massif.out.PID of a run that has ended",
                      massif->reading->path, line);
    if (is_inside_snapshot(massif) || (massif->expected == SNAPSHOT && massif->after_rule))
        damaged(massif, line, "the file is cut short");
    bool marked = mark_is_true(massif);
    struct snapshot *peak = &massif->snapshots.at[marked ? massif->marked : massif->largest];
    if (!marked && peak->heap)
        warn_of_mark(massif);
    peak->is_peak = 1;
    for (size_t i = 0; i < massif->snapshots.len; i++) {
        massif->snapshots.at[i].input = massif->input;
        massif->snapshots.at[i].time_unit = massif->time_unit;
        builder_snapshot(builder, massif->snapshots.at[i]);
    }
    charge_peak(massif, peak, massif->kept[marked ? MARKED : UP_TO_LARGEST]);
    return error_at(builder_check(builder), "%s", massif->reading->path);
}

static pk_error *massif_read(struct reading *reading)
{
    AUTO(lines_free) struct lines lines = {.source = reading->source, .pasted = true};
    AUTO(massif_free) struct massif massif = massif_start(reading);
    struct span block;
    lines.strip_prefixes = !span_starts(reading->peek->text, "desc:");
    do {
        TRY(lines_block(&lines, &block));
        for (struct span rest = block; rest.len;) {
            struct span line = span_trim(lines_take(&lines, &rest));
            massif.after_rule = line.len ? span_starts(line, "#-") : massif.after_rule;
            if (!line.len || (*line.at == '#' && !lines.unterminated))
                continue;
            if (massif.expected != HEADER && span_starts(line, "desc:")) {
                TRY(finish_run(&massif, lines.number));
                massif_free(&massif);
                massif = massif_start(reading);
            }
            read_line(&massif, &lines, line);
            TRY(reading_check(reading, lines.number));
        }
    } while (block.len);
    return finish_run(&massif, lines.number);
}

/* Callgrind's and Cachegrind's files start with "desc:" and "cmd:" too. */
static enum bid massif_bid(const struct peek *peek)
{
    const char *unit = span_find(peek->text, "time_unit: ");
    if (!unit || !span_find(span_between(peek->text.at, unit), "cmd: "))
        return BID_NONE;
    bool has_snapshot = span_find(span_between(unit, span_end(peek->text)), "mem_heap_B=");
    return span_starts(peek->text, "desc:") ? BID_CERTAIN : has_snapshot ? BID_LIKELY : BID_NONE;
}

const struct reader massif_reader = {.formats = FORMAT_BIT(FORMAT_MASSIF), .bid = massif_bid, .read = massif_read};
