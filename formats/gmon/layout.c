#include "formats/gmon/layout.h"

#include "io/cursor.h"

enum { TAGGED_HEADER = 20, TAG_HISTOGRAM = 0, TAG_ARC = 1, TAG_BLOCKS = 2, BSD_VERSION = 0x00051879, USUAL_RATE = 100 };

enum { LIBC_SCALE_ONE = 65536, ARCS_FOR_WINDOW = 256 };

/* One attempt at a file. With no `gmon` it only checks. */
struct walk {
    struct cursor cursor;
    unsigned word;
    struct gmon *gmon;
    size_t arcs;
    size_t good_until; /* the end of the last whole record */
    const char *record;
    bool wrong, out_of_memory;
};

/* How a recorder maps addresses to bins. */
struct binning {
    uint64_t low;        /* in units of two bytes */
    uint64_t libc_scale; /* bins for each 65,536 units; or 0 */
    double width;        /* of a bin, in units */
};

/* glibc and the BSDs take a bin for every four bytes, and round their number up to fill a word. They then work out the
 * scale for profil() as a float and drop its fraction, so in a large program the bins are wider than the range divided
 * by their number, which is what gprof takes. For any other recorder that division is all there is to go by. */
static struct binning binning_of(uint64_t low, uint64_t high, uint64_t count, unsigned word)
{
    uint64_t range = high - low, quarter = range / 4;
    struct binning binning = {.low = low / 2, .width = count ? (double)(range >> 1) / (double)count : 0};
    if (low % 4 == 0 && range % 4 == 0 && count >= quarter && count - quarter < word / 2 && 2 * count < range)
        binning.libc_scale = (uint64_t)((float)(2 * count) / (float)range * LIBC_SCALE_ONE);
    return binning;
}

static uint64_t bin_start(const struct binning *binning, uint64_t bin)
{
    if (binning->libc_scale)
        return binning->low + (bin * LIBC_SCALE_ONE + binning->libc_scale - 1) / binning->libc_scale;
    return binning->low + (uint64_t)(binning->width * (double)bin);
}

static void take_bins(struct walk *walk, uint64_t low, uint64_t high, uint64_t count, uint32_t rate)
{
    struct cursor bins = {.bytes = cursor_bytes(&walk->cursor, 2 * count), .big_endian = walk->cursor.big_endian};
    struct gmon *gmon = walk->gmon;
    walk->wrong |= low > high;
    if (!gmon || walk->wrong || walk->cursor.ran_out)
        return;
    struct binning binning = binning_of(low, high, count, walk->word);
    if (!gmon->has_histogram) {
        gmon->low = low;
        gmon->rate = rate;
        gmon->has_libc_bins = binning.libc_scale != 0;
    }
    gmon->low = gmon->low < low ? gmon->low : low;
    gmon->high = gmon->high > high ? gmon->high : high;
    gmon->has_histogram = true;
    for (uint64_t i = 0; i < count; i++) {
        if (count - i >= 4 && load_64(bins.bytes.at + bins.position) == 0) { /* fast path: nearly all are empty */
            cursor_bytes(&bins, 8);
            i += 3;
            continue;
        }
        uint32_t samples = (uint32_t)cursor_uint(&bins, 2);
        if (!samples)
            continue;
        struct bin bin = {
            .start = bin_start(&binning, i), .end = bin_start(&binning, i + 1), .samples = samples, .rate = rate};
        bin.end += bin.end == bin.start;
        walk->out_of_memory |= !vec_push(&gmon->bins, bin);
    }
}

static void take_arc(struct walk *walk, unsigned count_size)
{
    walk->record = "arc";
    walk->arcs++;
    if (!walk->gmon) {
        cursor_bytes(&walk->cursor, 2 * walk->word + count_size);
        return;
    }
    struct gmon_arc arc = {.from = cursor_uint(&walk->cursor, walk->word)};
    arc.self = cursor_uint(&walk->cursor, walk->word);
    arc.count = cursor_uint(&walk->cursor, count_size);
    walk->out_of_memory |= arc.count && !walk->cursor.ran_out && !vec_push(&walk->gmon->arcs, arc);
}

static void take_histogram(struct walk *walk)
{
    struct cursor *cursor = &walk->cursor;
    walk->record = "histogram";
    uint64_t low = cursor_uint(cursor, walk->word), high = cursor_uint(cursor, walk->word);
    uint64_t count = cursor_uint(cursor, 4), rate = cursor_uint(cursor, 4);
    cursor_bytes(cursor, 16); /* the unit, which is seconds */
    if (!cursor->ran_out)
        take_bins(walk, low, high, count, (uint32_t)rate);
}

static bool has_next_record(struct walk *walk)
{
    if (walk->cursor.ran_out || walk->wrong)
        return false;
    walk->good_until = walk->cursor.position;
    return cursor_left(&walk->cursor) > 0;
}

static void walk_tagged(struct walk *walk)
{
    struct cursor *cursor = &walk->cursor;
    cursor_bytes(cursor, 4);
    walk->wrong = cursor_uint(cursor, 4) > 1;
    cursor_bytes(cursor, TAGGED_HEADER - 8);
    while (has_next_record(walk)) {
        uint64_t tag = cursor_uint(cursor, 1);
        if (tag == TAG_HISTOGRAM) {
            take_histogram(walk);
        } else if (tag == TAG_ARC) {
            take_arc(walk, 4);
        } else {
            walk->record = "basic-block";
            walk->wrong = tag != TAG_BLOCKS;
            cursor_bytes(cursor, cursor_uint(cursor, 4) * 2 * walk->word);
        }
    }
}

struct bsd_header {
    uint64_t low, high, bins;
    uint32_t rate;
    bool versioned, plausible;
};

static struct bsd_header take_bsd_header(struct cursor *cursor, unsigned word)
{
    struct bsd_header header = {.low = cursor_uint(cursor, word), .rate = USUAL_RATE};
    header.high = cursor_uint(cursor, word);
    uint64_t size = cursor_uint(cursor, 4); /* of the header and the bins */
    struct cursor ahead = *cursor;
    if ((header.versioned = cursor_uint(&ahead, 4) == BSD_VERSION)) {
        header.rate = (uint32_t)cursor_uint(&ahead, 4);
        cursor_bytes(&ahead, 12);
        *cursor = ahead;
    }
    header.plausible = !cursor->ran_out && header.low < header.high && size > cursor->position && size % 2 == 0;
    header.bins = header.plausible ? (size - cursor->position) / 2 : 0;
    /* With no version to go by, the bins must be of a size that profilers use. */
    if (!header.versioned && header.plausible) {
        double bin_size = (double)(header.high - header.low) / (double)header.bins;
        header.plausible = bin_size > 1.9 && bin_size < 16.5 && size < 1U << 29;
    }
    return header;
}

static void walk_bsd(struct walk *walk)
{
    struct bsd_header header = take_bsd_header(&walk->cursor, walk->word);
    if ((walk->wrong = !header.plausible))
        return;
    if (walk->gmon)
        walk->gmon->layout = header.versioned ? "4.4BSD layout" : "old BSD layout";
    walk->good_until = walk->cursor.position;
    walk->record = "histogram";
    take_bins(walk, header.low, header.high, header.bins, header.rate);
    while (has_next_record(walk))
        take_arc(walk, walk->word);
}

enum { GUESSES = 4 };

static struct walk guess(struct span bytes, unsigned number)
{
    return (struct walk){
        .cursor = {.bytes = bytes, .big_endian = number / 2}, .word = number % 2 ? 4 : 8, .record = "header"};
}

enum bid gmon_bid_bsd(struct span head)
{
    enum bid bid = BID_NONE;
    for (unsigned i = 0; i < GUESSES; i++) {
        struct walk walk = guess(head, i);
        struct bsd_header header = take_bsd_header(&walk.cursor, walk.word);
        if (header.plausible && bid != BID_CERTAIN)
            bid = header.versioned ? BID_CERTAIN : BID_LIKELY;
    }
    return bid;
}

/* The file does not state it. It is the largest power of two that all the addresses fit, and glibc's is two words. */
static unsigned call_window(const struct gmon *gmon)
{
    uint64_t bits = 2 * (uint64_t)gmon->word_size;
    for (size_t i = 0; i < gmon->arcs.len && i < ARCS_FOR_WINDOW; i++)
        bits |= gmon->arcs.at[i].from - gmon->low;
    return 1U << __builtin_ctzll(bits);
}

pk_error *gmon_parse(struct span bytes, bool force, struct gmon *gmon, size_t *cut_at)
{
    void (*walk_file)(struct walk *) = span_starts(bytes, "gmon") ? walk_tagged : walk_bsd;
    struct walk best = {0};
    unsigned best_guess = 0;
    for (unsigned i = 0; i < GUESSES; i++) {
        struct walk walk = guess(bytes, i);
        walk_file(&walk);
        if (!i || walk.good_until > best.good_until ||
            (walk.good_until == best.good_until && best.wrong && !walk.wrong)) {
            best = walk;
            best_guess = i;
        }
    }
    bool whole = bytes.len && best.good_until == bytes.len;
    *cut_at = whole ? 0 : best.good_until;
    if (!whole && (!force || !best.good_until)) {
        if (best.wrong)
            return errorf(PK_ERROR_INPUT, "%s: damaged, or not a gmon.out: no record fits at byte %zu; record it again",
                          gmon->path, best.good_until);
        return errorf(PK_ERROR_INPUT,
                      "%s: truncated: the %s record at byte %zu is unfinished; copy or record the "
                      "file again, or pass --force to use the records before it",
                      gmon->path, best.record, best.good_until);
    }
    struct walk walk = guess(bytes, best_guess);
    TRY_ALLOC(vec_reserve(&gmon->arcs, best.arcs));
    walk.gmon = gmon;
    gmon->layout = "GNU layout";
    gmon->word_size = walk.word;
    gmon->big_endian = walk.cursor.big_endian;
    walk_file(&walk);
    TRY_ALLOC(!walk.out_of_memory);
    gmon->call_window = call_window(gmon);
    return NULL;
}

void gmon_free(struct gmon *gmon)
{
    vec_free(&gmon->bins);
    vec_free(&gmon->arcs);
}
