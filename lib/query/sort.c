/* Rows are sorted here and not by SQLite, whose sorter would carry every long name along. */
#include "query/refine.h"

#include <math.h>

enum { MOST_KEYS = 16 };

struct order {
    struct key {
        size_t column;
        bool falls;
    } keys[MOST_KEYS];
    size_t count;
    size_t ranked; /* how many of them the ranks stand for */
};

/* The first few keys sit beside the row as numbers, so that most comparisons touch no row. */
enum { RANKS = 3 };

struct entry {
    double ranks[RANKS];
    struct row *row;
};

static int compare_cells(const struct cell *a, const struct cell *b)
{
    if (a->type == PK_TEXT && b->type == PK_TEXT) {
        int order = a->text == b->text ? 0 : memcmp(a->text, b->text, a->len < b->len ? a->len : b->len);
        return order ? order : ORDER(a->len, b->len);
    }
    if (a->type == PK_TEXT || b->type == PK_TEXT)
        return a->type == PK_TEXT ? 1 : -1;
    return a->type == PK_INTEGER && b->type == PK_INTEGER ? ORDER(a->integer, b->integer)
                                                          : ORDER(cell_number(*a), cell_number(*b));
}

static inline bool ranks_after(const struct entry *a, const struct entry *b)
{
    const double *left = a->ranks, *right = b->ranks;
    return (left[0] > right[0]) |
           ((left[0] == right[0]) & ((left[1] > right[1]) | ((left[1] == right[1]) & (left[2] > right[2]))));
}

/* By the keys that have no rank. What is unknown comes last in either direction. */
static inline bool cells_after(const struct order *order, const struct entry *a, const struct entry *b)
{
    for (const struct key *key = order->keys + order->ranked; key < order->keys + order->count; key++) {
        const struct cell *left = &a->row->cells[key->column], *right = &b->row->cells[key->column];
        if (left->type == PK_UNKNOWN || right->type == PK_UNKNOWN) {
            if (left->type != right->type)
                return left->type == PK_UNKNOWN;
            continue;
        }
        int result = compare_cells(left, right);
        if (result)
            return key->falls ? result < 0 : result > 0;
    }
    return false;
}

/* A merge sort, since ties must keep their order. */
static inline void merge_sort(const struct order *order, bool by_rank, struct entry *entries, struct entry *spare,
                              size_t count)
{
    struct entry *from = entries, *to = spare;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t middle = start + run < count ? start + run : count,
                   end = middle + run < count ? middle + run : count;
            const struct entry *left = from + start, *right = from + middle;
            struct entry *out = to + start;
            while (left < from + middle && right < from + end) {
                bool after = by_rank ? ranks_after(left, right) : cells_after(order, left, right);
                *out++ = *(after ? right : left);
                right += after;
                left += !after;
            }
            memcpy(out, left < from + middle ? left : right, (size_t)(to + end - out) * sizeof *out);
        }
        struct entry *done = to;
        to = from;
        from = done;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

/* Each run of equal ranks is sorted on its own, while its rows are in the cache. */
static void sort_entries(const struct order *order, struct entry *entries, struct entry *spare, size_t count)
{
    merge_sort(order, true, entries, spare, count);
    for (size_t first = 0, end; order->ranked < order->count && first < count; first = end) {
        for (end = first + 1; end < count && !ranks_after(&entries[end], &entries[first]);)
            end++;
        merge_sort(order, false, entries + first, spare, end - first);
    }
}

static pk_error *parse_order(const pk_table *table, const char *text, const char *choices, struct order *order)
{
    for (struct span rest = span_of(text), word; (word = take_listed(&rest)).len && order->count < MOST_KEYS;) {
        struct span name = span_until(&word, ':');
        size_t column = table_find(table, name);
        if (column == NO_COLUMN)
            return error_no_column(table, name, choices);
        if (word.len && !span_among(word, "asc desc"))
            return errorf(PK_ERROR_USAGE, "--sort takes COLUMN, COLUMN:asc or COLUMN:desc, not '%s'", text);
        order->keys[order->count++] = (struct key){
            .column = column, .falls = word.len ? span_is(word, "desc") : table->columns.at[column].unit != UNIT_TEXT};
    }
    return order->count ? NULL : errorf(PK_ERROR_USAGE, "--sort needs the name of a column");
}

/* Text, and an integer that a double cannot hold, have no rank; nor then has any key after theirs. */
static void rank_row(struct order *order, struct row *row, struct entry *entry)
{
    entry->row = row;
    for (size_t i = 0; i < order->ranked; i++) {
        struct cell cell = row->cells[order->keys[i].column];
        double rank = order->keys[i].falls ? -cell_number(cell) : cell_number(cell);
        if (cell.type == PK_TEXT || !(fabs(rank) < 9e15))
            order->ranked = i;
        entry->ranks[i] = cell.type == PK_UNKNOWN ? (double)INFINITY : rank;
    }
}

pk_error *sort_rows(pk_table *table, size_t first_row, const char *text, const char *choices)
{
    AUTO(arena_free) struct arena arena = {0};
    struct order order = {0};
    TRY(parse_order(table, text, choices, &order));
    size_t count = table->rows.len - first_row;
    struct entry *entries = arena_array(&arena, 2 * count, struct entry);
    TRY_ALLOC(entries);
    order.ranked = order.count < RANKS ? order.count : RANKS;
    size_t at_first = order.ranked;
    for (size_t i = 0; i < count; i++)
        rank_row(&order, table->rows.at[first_row + i], &entries[i]);
    for (size_t i = 0; order.ranked < at_first && i < count; i++)
        memset(entries[i].ranks + order.ranked, 0, (RANKS - order.ranked) * sizeof(double));
    sort_entries(&order, entries, entries + count, count);
    for (size_t i = 0; i < count; i++)
        table->rows.at[first_row + i] = entries[i].row;
    return NULL;
}
