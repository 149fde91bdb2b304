/* Files from strangers: a name stays text in every output, a path opens no file, and a store runs no code. */
#include "specimens.h"

#include <cgraph.h>
#include <sqlite3.h>
#include <yajl/yajl_tree.h>

static void put_function(const char *name)
{
    put("profile", format("cmd: %s\nevents: Ir\nob=%s\nfl=%s\nfn=%s\n1 5\ncfn=%s\ncalls=1 1\n1 0\ntotals: 5\n", name,
                          name, name, name, name));
}

TEST(csv_holds_no_formula)
{
    for (const char *sign = "=+-@"; *sign; sign++) {
        put_function(format("%cSUM(A1,\"x\")", *sign));
        assert_string_equal(render(view("flat profile --columns=name,self"), "csv", ""),
                            format("name,self\r\n\"'%cSUM(A1,\"\"x\"\")\",5\r\n", *sign));
    }
}

TEST(json_gives_the_name_back)
{
    const char *name = "a\"},{\"name\":\"b\\\t\x01\x7F</script>\xE2\x80\xA8";
    put_function(name);
    yajl_val document = yajl_tree_parse(render(view("flat profile"), "json", ""), NULL, 0);
    yajl_val list = yajl_tree_get(document, (const char *[]){"rows", NULL}, yajl_t_array);
    assert_int_equal(list->u.array.len, 1);
    assert_string_equal(yajl_tree_get(*list->u.array.values, (const char *[]){"name", NULL}, yajl_t_string)->u.string,
                        name);
    yajl_tree_free(document);
}

TEST(markdown_gains_no_cell_link_or_tag)
{
    put_function("a|b `c` <img src=x> [d](e)");
    assert_has(render(view("flat profile --columns=name,self"), "markdown", ""),
               "\n| a\\|b \\`c\\` &lt;img src=x&gt; \\[d\\](e) | 5 |\n");
}

TEST(dot_gains_no_node_or_attribute)
{
    put_function("a\\\"];b[URL=\"c\\N&amp;\\");
    Agraph_t *graph = agmemread(document("graph profile"));
    assert_true(graph && agnnodes(graph) == 1 && !agattr(graph, AGNODE, (char *)"URL", NULL));
    assert_string_equal(agget(agfstnode(graph), (char *)"tooltip"),
                        "a\\\\\\\\&quot;];b[URL=&quot;c\\\\\\\\N&amp;amp;\\\\\\\\");
    agclose(graph);
}

TEST(html_gains_no_tag)
{
    put_function("plain");
    size_t scripts = occurrences(output("profkit report profile -o page.html && cat page.html"), "</script");
    put_function("</script><img src=x onerror=\"f()\"><!--");
    const char *page = output("profkit report profile -o page.html && cat page.html");
    assert_has(page, "onerror");
    assert_lacks(page, "<img src=x");
    assert_int_equal(occurrences(page, "</script"), scripts);
}

TEST(a_report_embeds_no_file_from_outside)
{
    output("mkdir work work-too && echo 'private()' | tee outside.c work-too/beside.c && "
           "echo 'shared()' > work/inside.c && ln -s ../outside.c work/link.c && ln -s .. work/up");
    const char *profile = "events: Ir\n";
    const char *paths[] = {"inside.c",     "../outside.c",         "link.c",
                           "up/outside.c", "../work-too/beside.c", format("%s/outside.c", (char *)*state)};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        profile = format("%sfl=%s\nfn=f%zu\n1 5\n", profile, paths[i], i);
    put("work/profile", profile);
    const char *page = output("cd work && profkit report profile -o page.html && cat page.html");
    assert_has(page, "shared()");
    assert_lacks(page, "private()");
    assert_has(output("cd work && profkit report profile --source-dir .. -o page.html && cat page.html"), "private()");
}

TEST(sql_keeps_names_and_labels_as_data)
{
    const char *name = "x'); DROP TABLE run; --%s";
    put_function(name);
    import("profile \"--label=%s\"", name);
    assert_rows(view("flat \"@%s\" \"--name=%s\"", name, name), "name|self", format("%s|5\n", name));
    assert_rows(view("history \"--name=%s\"", name), "label|name|value", format("%s|%s|5\n", name, name));
}

static void expect_harmless(const char *screen)
{
    assert_has(screen, "title");
    assert_null(strpbrk(screen, "\x1B\a\b\x7F"));
    assert_lacks(screen, "\xC2\x9B");
}

TEST(no_name_drives_the_terminal)
{
    const char *name = "a\x1B]0;title\a\x1B"
                       "c\b\x7F\xC2\x9B"
                       "2J";
    put_function(name);
    put("log", format("> Task :%s\n%s: 5 msec\n==1== Invalid read of size 4\n==1==    at 0x1: %s (%s:1)\n", name, name,
                      name, name));
    put("other", "events: Ir\nfn=g\n1 9\n");
    import("profile '--label=%s'", name);
    static const char *const commands[] = {"flat profile",
                                           "flat profile --by file",
                                           "calls profile",
                                           "diff profile other",
                                           "flat profile --markdown",
                                           "phases log",
                                           "build log",
                                           "memcheck log",
                                           "runs",
                                           "sql 'SELECT name FROM functions'"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_harmless(on_terminal(200, "NO_COLOR=1 profkit %s", commands[i]));
    expect_harmless(complaint(3, "profkit flat profile --fail-if 'self > 1'"));
    expect_harmless(complaint(1, "profkit flat '%s'", name));
}

/* Makes a sound store, and then changes it as its sender might. */
static void put_store(const char *sql)
{
    sqlite3 *db;
    (void)remove("profkit.db");
    put_function("f");
    import("profile");
    assert_int_equal(sqlite3_open("profkit.db", &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

#define ENDLESS_ROWS "WITH RECURSIVE n(run) AS (SELECT 2 UNION ALL SELECT run + 1 FROM n) SELECT run, run id FROM n"

TEST(a_view_in_the_place_of_a_table_is_not_run)
{
    put_store("DROP TABLE string; CREATE VIEW string AS " ENDLESS_ROWS);
    assert_has(refusal(PK_ERROR_INPUT, "flat profkit.db"), "damaged");
    put_store("DROP TABLE string; CREATE TABLE \"run string\"(x); CREATE VIEW string AS " ENDLESS_ROWS);
    assert_has(refusal(PK_ERROR_INPUT, "flat profkit.db"), "damaged");
}

TEST(a_stores_own_views_and_triggers_are_not_run)
{
    put_store("DROP VIEW functions; CREATE VIEW functions AS " ENDLESS_ROWS ";"
              "CREATE TRIGGER wipe AFTER INSERT ON run BEGIN DELETE FROM run; END");
    assert_rows(view("sql 'SELECT name, self FROM functions'"), NULL, "f|5\n");
    import("profile");
    assert_rows(view("runs"), "id", "1\n2\n");
}

TEST(a_row_that_refers_to_nothing_is_damage)
{
    put_store("UPDATE item SET name = 1000000");
    assert_has(refusal(PK_ERROR_INPUT, "flat profkit.db"), "damaged in the table 'item'");
}

TEST(a_query_touches_no_file)
{
    put_store("");
    refusal(PK_ERROR_USAGE, "sql \"ATTACH 'other' AS other\"");
    refusal(PK_ERROR_USAGE, "sql \"VACUUM INTO 'other'\"");
    refusal(PK_ERROR_USAGE, "sql \"SELECT load_extension('other')\"");
    assert_string_equal(output("ls"), "profile\nprofkit.db\n");
}
