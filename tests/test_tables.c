/* What every table has: filters, order, columns, gates, and the four ways to write it. */
#include "support/support.h"

#include <errno.h>
#include <math.h>

static char *names(const char *options)
{
    return rows(view("flat " APP " %s", options), "name");
}

static pk_table *one_function(const char *name)
{
    put("in", format("events: A\nfn=%s\n1 5\n", name));
    return view("flat in --columns=name");
}

TEST(sort_top_and_columns)
{
    assert_string_equal(names("--sort=name"), "emit\nlex\nmain\nparse\n");
    assert_string_equal(names("--sort=inclusive"), "main\nparse\nlex\nemit\n");
    assert_string_equal(names("--sort=self:asc,name:desc"), "main\nemit\nparse\nlex\n");
    assert_string_equal(names("--sort=calls --top=2"), "lex\nparse\n");
    assert_rows(view("flat " APP " --sort=name --columns=cumulative,name"), NULL,
                "10|emit\n60|lex\n70|main\n100|parse\n");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --sort=inclusiv"), "did you mean 'inclusive'");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --columns=name,cals"), "did you mean 'calls'");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --sort=self:up"), ":asc");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --by=fil"), "did you mean 'file'");
}

TEST(filters_keep_the_shares_of_the_whole)
{
    assert_rows(view("flat " APP " --name=parse"), "name|self_percent", "parse|30\n");
    assert_string_equal(names("--name=parse --name=lex"), "lex\nparse\n");
    assert_string_equal(names("--match='^(l|p)' --exclude=x"), "parse\n");
    assert_string_equal(names("--where='calls > 1' --where='self < 40'"), "parse\n");
    assert_string_equal(names("--where=\"name REGEXP '^(l|p)'\""), "lex\nparse\n");
    refusal(PK_ERROR_USAGE, "flat " APP " --where=\"name REGEXP '('\"");
    assert_string_equal(names("--name=pars"), "");
    assert_has(notes(), "none of the 4 rows");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --where='slef > 1'"), "'self'");
    refusal(PK_ERROR_USAGE, "flat " APP " --where='self >'");
}

TEST(a_gate_sees_every_row_and_names_those_that_meet_it)
{
    const char *message = pk_table_tripped(view("flat " APP " --top=1 --columns=name --fail-if='calls = 2'"));
    assert_has(message, "parse");
    assert_lacks(message, "lex");
    assert_null(pk_table_tripped(view("flat " APP " --fail-if='self > 50'")));
    assert_null(pk_table_tripped(view("flat " APP " --exclude=lex --fail-if='self > 30'")));
    assert_non_null(pk_table_tripped(view("flat " APP " --fail-if='self = 30' --fail-if='self > 50'")));
}

TEST(every_view_has_a_gate)
{
    static const char *const gates[][2] = {
        {"calls " APP, "calls"},         {"phases " BUILD_LOG, "total_ms"},
        {"passes " BUILD_LOG, "wall_s"}, {"tasks " BUILD_PAGE, "percent"},
        {"build " BUILD_LOG, "self_ms"}, {"size $SAMPLES/kotlin", "lines"},
        {"info " APP, "total"},          {"memcheck " WORDS "memcheck.xml", "bytes"}};
    for (size_t i = 0; i < LENGTH_OF(gates); i++) {
        assert_non_null(pk_table_tripped(view("%s --fail-if='%s > 1'", gates[i][0], gates[i][1])));
        assert_null(pk_table_tripped(view("%s --fail-if='%s < 0'", gates[i][0], gates[i][1])));
    }
}

TEST(a_gate_never_passes_for_want_of_data)
{
    put("cut", "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n");
    put("zero", "A: 0 msec\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat cut --fail-if='self > 9'"), "incomplete");
    assert_has(refusal(PK_ERROR_INPUT, "phases zero --fail-if='total_ms > 9'"), "nothing was measured");
    assert_has(refusal(PK_ERROR_INPUT, "flat " APP " --fail-if='samples > 9'"), "samples");
    assert_has(refusal(PK_ERROR_INPUT, "flat " APP " --name=gone --fail-if='self > 9'"), "no row");
    assert_has(refusal(PK_ERROR_INPUT, "diff " APP " --to " APP " --name=gone --fail-if='change > 9'"), "no row");
    assert_has(refusal(PK_ERROR_INPUT, "diff " APP " --to " APP " --fail-if=significant"), "significant");
    assert_has(refusal(PK_ERROR_INPUT, "diff cut --to cut --fail-if='change > 9'"), "incomplete");
}

TEST(csv_and_json)
{
    pk_table *table = view("flat " APP " --columns=name,self,self_percent,samples --top=1");
    assert_string_equal(render(table, "csv", ""), "name,self,self_percent,samples\r\nlex,50,50.00,\r\n");
    char *json = render(table, "json", "");
    assert_has(json, "{\"name\": \"lex\", \"self\": 50, \"self_percent\": 50.00, \"samples\": null}");
    assert_has(json, "app.out\"");
    assert_has(json, "\"warnings\": []");
    put("cut", "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n");
    assert_has(strstr(render(view("flat cut"), "json", ""), "\"warnings\""), "incomplete");
}

TEST(a_cell_cannot_be_a_spreadsheet_formula)
{
    for (const char *first = "=+-@"; *first; first++) {
        pk_table *table = one_function(format("%cf", *first));
        assert_string_equal(render(table, "csv", ""), format("name\r\n'%cf\r\n", *first));
        assert_has(render(table, "json", ""), format("\"%cf\"", *first));
    }
}

/* The writers look at several bytes at a time. */
TEST(escapes_at_every_offset_of_a_name)
{
    static const struct {
        const char *raw, *quote, *csv, *json;
    } cases[] = {{",", "\"", ",", ","},
                 {"\"", "\"", "\"\"", "\\\""},
                 {"\\", "", "\\", "\\\\"},
                 {"\001", "", "\001", "\\u0001"},
                 {"é", "", "é", "é"}};
    enum { LENGTH = 36 };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        for (size_t at = 0; at <= LENGTH; at++) {
            char *before = repeat("x", at), *after = repeat("y", LENGTH - at);
            pk_table *table = one_function(format("%s%s%s", before, cases[i].raw, after));
            assert_string_equal(render(table, "csv", ""), format("name\r\n%s%s%s%s%s\r\n", cases[i].quote, before,
                                                                 cases[i].csv, after, cases[i].quote));
            assert_has(render(table, "json", ""), format("{\"name\": \"%s%s%s\"}", before, cases[i].json, after));
        }
}

TEST(odd_bytes_do_not_reach_json_a_terminal_or_markdown)
{
    assert_lacks(render(one_function("a\xffz"), "json", ""), "\xff");
    assert_lacks(render(one_function("a\a\033]0;z"), "text", ""), "\033");
    assert_has(render(one_function("operator|<T>*"), "markdown", ""), "| operator\\|&lt;T&gt;\\* |");
}

TEST(typed_cells)
{
    pk_table *table = view("flat " APP " --columns=name,calls,self_percent,samples");
    assert_int_equal(pk_table_columns(table), 4);
    assert_string_equal(pk_table_column_name(table, 1), "calls");
    assert_null(pk_table_column_name(table, 4));
    assert_true(pk_table_column(table, "self") == SIZE_MAX);
    static const pk_type types[] = {PK_TEXT, PK_INTEGER, PK_REAL, PK_UNKNOWN, PK_UNKNOWN};
    for (size_t i = 0; i < LENGTH_OF(types); i++)
        assert_int_equal(pk_table_type(table, 0, i), types[i]);
    assert_true(isnan(pk_table_real(table, 0, 0)));
    assert_null(pk_table_text(table, 9, 0));
}

static int disk_full(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return ENOSPC;
}

TEST(a_failed_write_and_an_unknown_form)
{
    pk_table *table = view("flat " APP);
    assert_has(message_of(pk_table_write(table, "csv", NULL, disk_full, NULL), PK_ERROR_OUTPUT), strerror(ENOSPC));
    assert_has(message_of(pk_table_write(table, "jsno", NULL, disk_full, NULL), PK_ERROR_USAGE), "json");
}

TEST(the_columns_that_scripts_rely_on)
{
    static const char *const headers[][2] = {
        {"flat " APP, "name,self,self_percent,cumulative,inclusive,inclusive_percent,calls,self_per_call,inclusive_per_"
                      "call,unit,samples,estimated,file,object,cycle"},
        {"calls " APP, "caller,callee,calls,inclusive,inclusive_percent,unit,estimated"},
        {"passes " BUILD_LOG,
         "report,name,count,wall_s,user_s,system_s,avg_s,min_s,max_s,percent,max_instance,wrapper"},
        {"tasks " BUILD_PAGE, "task,duration_ms,outcome,project,percent"},
        {"build " BUILD_LOG, "depth,kind,name,count,total_ms,self_ms,percent,path"},
        {"memcheck " WORDS "memcheck.log", "kind,message,function,file,line,occurrences,bytes,blocks,pid"},
        {"size $SAMPLES/kotlin", "name,kind,files,lines,code,comment,blank,ir_bytes"},
        {"info " APP, "input,format,producer,complete,metric,unit,total"},
        {"diff " APP " --to " APP,
         "name,status,old,new,change,change_percent,change_of_total_percent,unit,old_n,new_n,p_value,significant"}};
    for (size_t i = 0; i < LENGTH_OF(headers); i++)
        assert_string_equal(format("%.*s", (int)strlen(headers[i][1]), render(view("%s", headers[i][0]), "csv", "")),
                            headers[i][1]);
}
