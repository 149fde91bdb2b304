/* The HTML page, as text. tests/browser checks how it behaves. */
#include "support/support.h"

static void assert_is_a_page(const char *page)
{
    assert_has(page, "</html>");
    assert_lacks(page, "src=\"http");
    assert_lacks(page, "href=\"http");
}

TEST(a_page_holds_the_rows_of_its_inputs)
{
    static const char *const cases[][2] = {
        {WORDS "callgrind.out --source-dir=" WORDS, "words[count++] = strdup(word);"},
        {WORDS "gmon.out", "Index::find(char const*) const"},
        {BUILD_LOG " " BUILD_PAGE, "GlobalOptPass"},
        {"$SAMPLES/compile/trace.json", "basic_string.h"},
        {WORDS "memcheck.xml", "Invalid read of size 4"},
        {"$SAMPLES/kotlin/tricky.klib", "11620"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *page = document("report %s", cases[i][0]);
        assert_is_a_page(page);
        assert_has(page, cases[i][1]);
    }
}

TEST(a_name_stays_text)
{
    put("in", "events: A\nfn=</script><b>bold\n1 1\n");
    char *page = document("report in");
    assert_has(page, "bold");
    assert_lacks(page, "<b>bold");
}

TEST(the_program_adds_the_picture_and_the_trend)
{
    assert_has(output("profkit report " APP " -o page.html && cat page.html"), "svg width=");
    import(APP " --label=earlier");
    import(APP " --label=later");
    assert_has(output("profkit report @later"), "earlier");
    complaint(2, "profkit report " APP " -o page.csv");
}

TEST(a_comparison)
{
    char *page = output("profkit report " WORDS "callgrind.out --to " WORDS "callgrind-fixed.out");
    assert_is_a_page(page);
    assert_has(page, "Index::slot(char const*) const");
    assert_has(page, "[total]");
}

TEST(each_family_has_its_tables_on_the_page)
{
    static const char *const cases[][2] = {{"$SAMPLES/perf/perf.data", "{\"key\":\"threads\""},
                                           {"$SAMPLES/ninja", "{\"key\":\"timeline\""},
                                           {WORDS "massif.out", "peak 136,106 B"},
                                           {WORDS "asan.log", "freed by thread T0 here"},
                                           {BUILD_LOG " " BUILD_PAGE, "release-link"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_has(document("report %s", cases[i][0]), cases[i][1]);
}

TEST(a_note_of_the_load_reaches_the_page)
{
    put("empty", "");
    assert_has(output("profkit report -q " APP " empty"), "empty is empty, and is skipped");
}

/* The default event is read from the store's tables, and another by replaying each run. */
TEST(the_trend_tells_functions_of_one_name_apart_in_every_event)
{
    put("in", "events: Ir Dr\nfl=a.c\nfn=init\n1 5000 301\nfl=b.c\nfn=init\n1 7000 402\ntotals: 12000 703\n");
    output("profkit import in -q && profkit import in -q");
    char *page = output("profkit report profkit.db -q");
    assert_has(page, "\"1:5000 2:5000\"");
    assert_has(page, "\"1:301 2:301\"");
    assert_has(page, "\"1:402 2:402\"");
}
