/* The program: usage, help, exit statuses and -o. */
#include "support/support.h"

#define CUT "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n"

TEST(version_and_help)
{
    assert_string_equal(output("profkit --version"), format("profkit %s\n", pk_version()));
    char *help = output("profkit --help");
    for (char *rest = format("flat calls annotate graph phases passes tasks build memcheck size info diff import runs "
                             "history sql export report"),
              *name;
         (name = strsep(&rest, " "));) {
        char *page = output("profkit help %s", name), *example = strstr(page, format("profkit %s", name));
        assert_has(help, format("\n  %s ", name));
        assert_true(example && example < strstr(page, "usage:"));
        assert_string_equal(output("profkit %s --help", name), page);
    }
    assert_has(output("profkit help phases"), "p95_ms");
    assert_has(complaint(2, "profkit"), "usage:");
}

TEST(typos_get_the_nearest_word)
{
    assert_has(complaint(2, "profkit phasse " BUILD_LOG), "'phases'");
    assert_has(complaint(2, "profkit help grpah"), "'graph'");
    assert_has(complaint(2, "profkit flat " APP " --colums name"), "'--columns'");
    assert_has(complaint(2, "profkit flat " APP " --sort slef"), "'self'");
}

TEST(wrong_usage_exits_2)
{
    static const char *const usages[] = {"flat --top",       "flat --top x",      "flat --top -1",
                                         "flat --match '('", "flat --csv --json", "flat --depth 1",
                                         "flat --rate 0",    "flat --color=blue", "graph --min-node 101",
                                         "calls --by file",  "flat -o a.png",     "diff"};
    for (size_t i = 0; i < LENGTH_OF(usages); i++) {
        char *words = format("%s", usages[i]), *command = strsep(&words, " ");
        struct outcome outcome = run("profkit %s " APP " %s", command, words ? words : "");
        assert_int_equal(outcome.status, 2);
        assert_string_equal(outcome.out, "");
        assert_memory_equal(outcome.err, "profkit: error: ", 16);
    }
}

TEST(statuses_and_streams)
{
    put("cut", CUT);
    struct outcome outcome = run("profkit flat cut --csv -q");
    assert_int_equal(outcome.status, 0);
    assert_lacks(outcome.out, "incomplete");
    assert_has(outcome.err, "profkit: warning: cut");
    assert_has(complaint(1, "profkit flat cut --strict"), "profkit: error: cut");
    assert_has(complaint(0, "profkit flat " WORDS "gmon.out"), "profkit: note: ");
    assert_string_equal(complaint(0, "profkit flat " WORDS "gmon.out -q"), "");
    outcome = run("profkit flat " APP " --fail-if 'self > 40'");
    assert_int_equal(outcome.status, 3);
    assert_has(outcome.out, "parse");
    assert_has(outcome.err, "lex");
    complaint(1, "profkit flat cut --fail-if 'self > 40'");
    complaint(3, "profkit diff " APP " " APP " --fail-if 'old > 0'");
}

TEST(a_file_alone_gets_its_natural_view)
{
    static const char *const cases[][2] = {{"flat", APP},
                                           {"phases", "$DATA/phases/native-1.5/build.log"},
                                           {"tasks", BUILD_PAGE},
                                           {"passes", "$SAMPLES/compile/gcc.txt"},
                                           {"memcheck", WORDS "memcheck.xml"},
                                           {"build", BUILD_LOG " " BUILD_PAGE},
                                           {"size", "$SAMPLES/kotlin/Shapes.kt"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_string_equal(output("profkit %s", cases[i][1]), output("profkit %s %s", cases[i][0], cases[i][1]));
}

TEST(the_extension_picks_the_format)
{
    static const char *const forms[][2] = {{"csv", "--csv"}, {"json", "--json"}, {"md", "--markdown"}, {"txt", ""}};
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        assert_string_equal(output("profkit flat " APP " -o out.%s", forms[i][0]), "");
        assert_string_equal(slurp(format("out.%s", forms[i][0]), NULL), output("profkit flat " APP " %s", forms[i][1]));
    }
    assert_has(slurp("out.md", NULL), "| 30 | 30.0% | 70.0% | 2 | parse |\n");
}

TEST(a_failed_run_leaves_the_output_file_as_it_was)
{
    put("out.csv", "precious");
    complaint(1, "profkit flat missing -o out.csv");
    complaint(2, "profkit flat " APP " --sort nothing -o out.csv");
    assert_has(complaint(1, "ulimit -f 1; profkit flat " WORDS "callgrind.out -o out.csv"), "cannot write");
    assert_has(complaint(1, "profkit flat " APP " -o nowhere/out.csv"), "nowhere/out.csv");
    assert_string_equal(output("ls -A && cat out.csv"), "out.csv\nprecious");
}

TEST(output_never_replaces_an_input)
{
    output("mkdir d && cp " APP " d/in && ln -s d/in link && cp " WORDS "gmon.out " WORDS
           "words . && profkit import d/in && cp profkit.db before");
    static const char *const commands[] = {
        "flat d/in -o d/in",         "flat d/in -o link",           "flat d -o d/in",
        "flat -o d/in <d/in",        "flat gmon.out -o words",      "export --to callgrind d/in -o d/in",
        "diff " APP " d/in -o d/in", "flat @1 -o profkit.db",       "runs -o profkit.db",
        "history -o profkit.db",     "sql 'SELECT 1' -o profkit.db"};
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        assert_has(complaint(1, "profkit %s", commands[i]), "is an input");
    output("cmp " APP " d/in && cmp " WORDS "words words && cmp before profkit.db");
}

TEST(output_follows_a_link_and_keeps_permissions)
{
    assert_has(output("touch real && chmod 600 real && ln -s real link && profkit flat " APP
                      " -o link && test -L link && ls -l real"),
               "-rw-------");
    assert_has(slurp("real", NULL), "parse");
}

TEST(a_reader_that_stops_early_does_not_hide_a_gate)
{
    output("awk 'BEGIN { for (i = 0; i < 9000; i++) print \"phase \" i \": 1 msec\" }' >in");
    assert_has(complaint(0, "(profkit phases in --fail-if 'total_ms > 0'; echo status $? >&2) | head -1"), "status 3");
}

TEST(completions_list_the_options)
{
    assert_has(output("for shell in bash zsh fish; do profkit completions $shell | grep -c min-node || exit; done; "
                      "profkit completions man"),
               ".TH");
    complaint(2, "profkit completions csh");
}
