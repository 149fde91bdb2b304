/* Massif and DHAT. The figures of the real files are those of ms_print and of DHAT's own summary. */
#include "support/support.h"

#define HEAP "$DATA/heap/"
#define HEADER "desc: (none)\ncmd: ./app\ntime_unit: B\n"
#define ROOT " (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"

static char *snapshot(int number, int heap, const char *kind, const char *tree)
{
    return format("#-----------\nsnapshot=%d\n#-----------\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\n"
                  "mem_stacks_B=0\nheap_tree=%s\n%s",
                  number, 100 * number, heap, kind, tree);
}

/* A run whose only snapshot is its peak, of 100 bytes. */
static void put_peak(const char *path, const char *tree)
{
    put(path, format(HEADER "%s", snapshot(0, 100, "peak", tree)));
}

TEST(the_peak_is_shared_among_its_holders)
{
    assert_rows(view("flat " HEAP "massif-default.out"), "name|self|inclusive",
                "join_names|65536|65536\nstrdup|34000|34000\nxmalloc|32904|32904\nmake_index|16384|16384\n"
                "load_names|8000|42000\n[below threshold]|420|420\nmain|0|123920\nbuild_tree|0|32704\n");
    assert_string_equal(warnings(), "");
    assert_row(view("flat " HEAP "massif-default.out --by=line --where=self"), "name|line|self", "load_names",
               "25|8000");
}

TEST(each_snapshot_is_a_row)
{
    pk_table *table = view("natural " HEAP "massif-default.out");
    assert_int_equal(occurrences(rows(table, "time"), "\n"), 73);
    assert_true(sum(table, "peak") == 1);
    assert_row(table, "peak|time|unit|heap|extra|stacks", "1", "1650687|instructions|157244|26172|0");
}

TEST(the_peak_is_that_of_the_stacks_too)
{
    assert_row(view("heap " HEAP "massif-stacks.out"), "peak|heap", "1", "8960");
    assert_has(output("profkit heap " HEAP "massif-stacks.out"), "all three together");
}

TEST(a_stale_mark_gives_way_to_the_largest_snapshot)
{
    assert_rows(view("flat " HEAP "massif-stale-peak.out"), "name|self",
                "add_page|40000\n[after the last tree]|11000\nadd_note|9000\nmain|0\n");
    assert_has(warnings(), "grew past the snapshot that is marked");
    assert_has(complaint(1, "profkit heap " HEAP "massif-stale-peak.out --fail-if 'heap > 1e6'"), "gate");
}

TEST(a_later_snapshot_within_massifs_inaccuracy_is_not_the_peak)
{
    const char *peak = snapshot(0, 1000, "peak", "n1: 1000" ROOT " n0: 1000 0x1: f (a.c:1)\n");
    put("near", format(HEADER "%s%s", peak, snapshot(1, 1010, "empty", "")));
    put("far", format(HEADER "%s%s", peak, snapshot(1, 1011, "empty", "")));
    assert_rows(view("flat near"), "name|self", "f|1000\n");
    assert_rows(view("flat far"), "name|self", "f|1000\n[after the last tree]|11\n");
}

TEST(peaks_are_never_added)
{
    assert_true(sum(view("flat " HEAP "massif-default.out " HEAP "massif-stacks.out"), "self") == 157244);
    assert_has(output("profkit " HEAP "massif-stacks.out " HEAP "massif-default.out"), "peak 157,244 B");
    output("cat " HEAP "massif-default.out " HEAP "massif-stacks.out >joined");
    assert_true(sum(view("flat joined"), "self") == 157244);
    assert_true(sum(view("heap joined"), "peak") == 2);
    output("cp " HEAP "dhat-cxx.json other.json");
    assert_true(sum(view("flat " HEAP "dhat-cxx.json other.json --metric=peak"), "self") == 219164);
    assert_true(sum(view("flat " HEAP "dhat-cxx.json other.json"), "self") == 2 * 251916);
}

TEST(pages_are_not_compared_with_blocks)
{
    assert_row(view("flat " HEAP "massif-pages.out"), "name|self|inclusive", "malloc", "0|270336");
    assert_has(refusal(PK_ERROR_INPUT, "diff " HEAP "massif-default.out --to " HEAP "massif-pages.out"),
               "mapped bytes");
    assert_has(refusal(PK_ERROR_INPUT, "flat " HEAP "massif-default.out " HEAP "massif-pages.out"), "mapped bytes");
}

TEST(the_growth_of_the_peak_is_a_gate)
{
    const char *gate = "--fail-if \"name = '[total]' and change_percent > 5\"";
    assert_has(complaint(3, "profkit diff " WORDS "massif.out " WORDS "massif-larger.out %s", gate), "[total]");
    output("profkit diff " WORDS "massif-larger.out " WORDS "massif.out %s", gate);
    assert_row(view("diff " WORDS "massif.out --to " WORDS "massif-larger.out"), "name|change", "Index::Index(int)",
               "9600");
    complaint(3, "profkit heap " WORDS "massif.out --fail-if 'heap > 136105'");
    output("profkit heap " WORDS "massif.out --fail-if 'heap > 136106'");
}

TEST(a_stored_run_keeps_its_snapshots)
{
    const char *expected = rows(view("heap " HEAP "massif-default.out"), NULL);
    import(HEAP "massif-default.out --label=base");
    assert_rows(view("heap @base"), NULL, expected);
    assert_string_equal(output("profkit sql 'SELECT heap FROM heap WHERE peak' --csv | tr -d '\\r'"), "heap\n157244\n");
    assert_has(output("profkit history"), "157,244");
}

TEST(a_person_gets_a_chart_and_the_holders)
{
    const char *screen = on_terminal(100, "NO_COLOR=1 profkit " HEAP "massif-cxx.out");
    assert_has(screen, "./shapes, peak 219,164 B after ");
    assert_has(screen, "\n219,164 B ┤");
    assert_has(screen, "geo::Pool<geo::Point, 4>::reserve(int)  shapes.cpp:11\n");
    assert_has(screen, "from main:30\n");
    assert_lacks(screen, "new_allocator.h");
    assert_has(output("profkit heap " HEAP "massif-cxx.out --where peak"), "219,164 B  ");
}

TEST(holders_without_a_name_are_told_apart_by_their_callers)
{
    put_peak("in", "n2: 100" ROOT " n1: 60 0x1: ??? (in /lib/db.so)\n  n0: 60 0x2: grow (a.c:1)\n"
                   " n1: 40 0x3: ??? (in /lib/db.so)\n  n0: 40 0x4: open (a.c:2)\n");
    const char *screen = output("profkit heap in | tr -s ' '");
    assert_has(screen, "60 B 60.0% [db.so]\n from grow:1\n 40 B 40.0% [db.so]\n from open:2\n");
}

TEST(frames_at_one_address_are_inlined_unless_they_recur)
{
    put_peak("in", "n1: 100" ROOT "n1: 100 0x1: get (a.h:1)\nn1: 100 0x1: walk (a.c:2)\nn1: 100 0x2: step (a.h:3)\n"
                   "n1: 100 0x2: walk (a.c:4)\nn1: 100 0x2: step (a.h:3)\nn1: 100 0x2: walk (a.c:4)\n"
                   "n0: 100 0x3: main (a.c:5)\n");
    assert_has(document("folded in"), "main;walk;step;walk;step;walk;get 100");
    assert_has(document("folded in --no-inline"), "main;walk;walk;walk 100");
}

TEST(a_function_with_lines_in_a_header_is_one_function)
{
    put_peak("in", "n2: 100" ROOT " n0: 60 0x1: main (vector.h:9)\n n0: 40 0x2: main (a.cpp:2)\n");
    assert_rows(view("flat in"), "name|file|self", "main|a.cpp|100\n");
    assert_rows(view("flat in --by=line"), "file|line|self", "vector.h|9|60\na.cpp|2|40\n");
}

TEST(a_cut_tree_keeps_what_was_read)
{
    put_peak("in", "n2: 100" ROOT " n0: 60 0x1: f (a.c:1)\n n0: 4");
    assert_rows(view("flat in"), "name|self", "f|60\n[cut off]|40\n");
    assert_has(warnings(), "in:14: the file is cut short");
    put_peak("in", "n2: 100" ROOT " n0: 60 0x1: f (a.c:1)\n n0: 40 0x2: g (a.c:2)");
    assert_rows(view("flat in"), "name|self", "f|60\ng|40\n");
    assert_string_equal(warnings(), "");
}

TEST(a_tree_that_does_not_add_up_warns)
{
    put_peak("in", "n2: 100" ROOT " n0: 60 0x1: f (a.c:1)\n n0: 70 0x2: g (a.c:2)\n");
    assert_true(sum(view("flat in"), "self") == 100);
    assert_has(warnings(), "do not add up");
}

TEST(a_lost_snapshot_warns)
{
    put("in", format(HEADER "%s%s", snapshot(0, 0, "empty", ""), snapshot(2, 0, "empty", "")));
    view("heap in");
    assert_has(warnings(), "in:13: lines before this one are lost");
}

TEST(what_is_no_heap_over_time_is_refused)
{
    put("in", HEADER);
    assert_has(refusal(PK_ERROR_INPUT, "heap in"), "no whole snapshot");
    put("in", format("desc: xtree.produce_report\ncmd: ./app\ntime_unit: ms\n%s", snapshot(0, 0, "empty", "")));
    assert_has(refusal(PK_ERROR_INPUT, "heap in"), "--xtree-memory");
    put_peak("in", format("n1: 100" ROOT "%sn0: 100 0x1: f (a.c:1)\n", repeat("n1: 100 0x1: f (a.c:1)\n", 1000)));
    assert_has(refusal(PK_ERROR_INPUT, "heap in"), "limit of 1000 frames");
    assert_has(refusal(PK_ERROR_INPUT, "heap " WORDS "dhat.json"), "use flat or tree");
}

TEST(dhat_has_the_totals_of_its_summary)
{
    assert_rows(view("info " WORDS "dhat.json"), "metric|total",
                "allocated|136114\nallocations|3006\npeak|136106\nat_end|11306\n");
    assert_rows(view("flat " WORDS "dhat.json --metric=at_end --where='self > 0'"), "name|self",
                "strdup|11298\nquery(Index const&, int)|8\n");
    assert_lacks(rows(view("natural " WORDS "dhat.json"), "name"), "operator new");
}

TEST(dhat_in_copy_mode_allocates_nothing)
{
    assert_rows(view("info " HEAP "dhat-copy.json"), "metric|total", "copied|68000\ncopies|2000\n");
    assert_rows(view("flat " HEAP "dhat-copy.json"), "name|self", "join_names|34000\nload_names|34000\nmain|0\n");
}

TEST(a_damaged_dhat_file_is_refused)
{
    const char *sound = slurp(HEAP "dhat-copy.json", NULL);
    const char *const faults[][3] = {{"[1,4,5]", "[1,4,6]", "not in the table of frames"},
                                     {"\"tbk\"", "\"other\"", "lacks some of its figures"},
                                     {":34000", ":-1", "not a count"},
                                     {"Version\":2", "Version\":3", "not version 2"},
                                     {" ]\n}", "", "truncated"}};
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        put("in", replace(sound, faults[i][0], faults[i][1]));
        assert_has(refusal(PK_ERROR_INPUT, "flat in"), faults[i][2]);
    }
    put("in", repeat(sound, 2));
    assert_has(refusal(PK_ERROR_INPUT, "flat in"), "files joined");
}
