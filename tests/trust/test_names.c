/* A hostile name in every text column of every output. Each input is read twice, with a plain word and with the hostile
 * one in all its names, and the two outputs must have the same structure. */
#include "specimens.h"

#include "base/utf8.h"

#include <libxml/parser.h>
#include <yajl/yajl_tree.h>

#define PLAIN "word"

/* Markup of each output, a backslash before a letter that Graphviz expands, a formula, C1 and a change of direction. */
#define HOSTILE "=x|y`*_[a]<b>&amp;\"\\N,'\x7F\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC"

enum syntax { LINES, FOLDED, XML, JSON };

/* Each '@' stands for the name. */
static const struct {
    enum syntax syntax;
    bool in_no_tree;         /* so no graph or export has its names */
    const char *naming_view; /* if the natural one lists no names */
    const char *text;
} inputs[] = {
    {.text = "creator: @\ncmd: @\nevents: @\nob=@\nfl=@\nfn=@\n1 5\ncfn=g@\ncalls=1 1\n1 2\nfn=g@\n2 2\n"},
    {.text = "@ 1/1 1.0: 5 e@:\n\t1 @ (/@)\n  @:3\n\t2 main (/@)\n\n"},
    {.syntax = FOLDED, .text = "main;@ 5\nmain;@;g@ 2\n"},
    {.text = "> Task :@\nP@: 5 msec\n\tQ@: 2 msec\n"},
    {.text = "==1== Memcheck, a memory error detector\n==1== Command: @\n==1== \n==1== Invalid read of size 4\n"
             "==1==    at 0x1: @ (@:1)\n==1== \n==1== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1\n"
             "==1==    at 0x1: malloc (in /@)\n==1==    by 0x2: g@ (@:2)\n==1== \n"},
    {.syntax = XML,
     .in_no_tree = true,
     .text = "<?xml version=\"1.0\"?>\n<valgrindoutput><protocolversion>4</protocolversion>"
             "<protocoltool>memcheck</protocoltool><pid>1</pid><args><argv><exe>@</exe></argv></args>"
             "<error><unique>0x0</unique><kind>InvalidRead</kind><what>@</what><stack><frame><ip>0x1</ip><obj>@</obj>"
             "<fn>@</fn><dir>/@</dir><file>@</file><line>1</line></frame></stack><auxwhat>@</auxwhat></error>"
             "<status><state>FINISHED</state></status></valgrindoutput>\n"},
    {.syntax = JSON,
     .in_no_tree = true,
     .text = "{\"traceEvents\":[{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":0,\"dur\":9000,\"name\":\"ExecuteCompiler\"},"
             "{\"pid\":1,\"tid\":2,\"ph\":\"X\",\"ts\":0,\"dur\":9000,\"name\":\"Total ExecuteCompiler\"},"
             "{\"pid\":1,\"tid\":3,\"ph\":\"X\",\"ts\":0,\"dur\":5000,\"name\":\"Total @\"},"
             "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":1,\"dur\":5000,\"name\":\"@\",\"args\":{\"detail\":\"@\"}},"
             "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":6000,\"dur\":2000,\"name\":\"Source\",\"args\":{\"detail\":\"@"
             "\"}}]}"},
    {.in_no_tree = true,
     .text = "==1==ERROR: AddressSanitizer: SEGV on unknown address 0x10 (pc 0x1 bp 0x2 sp 0x3 T0)\n"
             "    #0 0x1 in @ /@:2\n    #1 0x2 in main (/@+0x2)\n\nSUMMARY: AddressSanitizer: SEGV /@:2 in @\n"},
    {.naming_view = "flat",
     .text = "desc: @\ncmd: @\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=1\nmem_heap_B=8\n"
             "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn1: 8 (heap allocation functions) malloc\n"
             " n1: 8 0x1: @ (@:1)\n  n0: 8 0x2: g@ (in /@)\n"},
    {.syntax = JSON,
     .text = "{\"dhatFileVersion\":2,\"mode\":\"copy\",\"verb\":\"Copied\",\"bklt\":false,\"bkacc\":false,"
             "\"tu\":\"instrs\",\"Mtu\":\"Minstr\",\"cmd\":\"@\",\"pid\":1,\"te\":9,"
             "\"pps\":[{\"tb\":8,\"tbk\":1,\"fs\":[1,2]}],\"ftbl\":[\"[root]\",\"0x1: @ (@:1)\",\"0x2: g@ (in /@)\"]}"},
    {.text = "# ninja log v7\n0\t700\t1798318865699494818\t@\t1\n700\t900\t1798318866399494818\t@/g.@\t2\n"},
    {.syntax = JSON,
     .text =
         "{\"displayName\":\"Run build\",\"id\":1,\"startTime\":1000}\n"
         "{\"displayName\":\"Task :@:@\",\"details\":{\"buildPath\":\":\",\"taskPath\":\":@:@\"},\"detailsClassName\":"
         "\"org.gradle.api.internal.tasks.execution.ExecuteTaskBuildOperationDetails\",\"id\":2,\"parentId\":1,"
         "\"startTime\":1100}\n{\"id\":2,\"result\":{\"upToDateMessages\":[\"@\"]},\"resultClassName\":"
         "\"org.gradle.api.internal.tasks.execution.ExecuteTaskBuildOperationResult\",\"endTime\":1400}\n"
         "{\"id\":1,\"endTime\":1500}\n"},
    {.syntax = XML,
     .text = "<!DOCTYPE html>\n<html><head><title>Profile report</title></head><body><h1>Profile report</h1>\n"
             "<p>Profiled build: @</p><h2>Summary</h2><table><tr><td>Total Build Time</td><td>2.0s</td></tr></table>\n"
             "<h2>Task Execution</h2><table><tr><td>:@</td><td>1.0s</td><td>(total)</td></tr>\n"
             "<tr><td class=\"indentPath\">:@:@</td><td>1.0s</td><td>@</td></tr></table></body></html>\n"},
    {.text = "Gradle start parameters:\n  tasks = [@]\n\nTime metrics:\n  Total Gradle task time: 2.00 s\n\n"
             "Task ':@:@' finished in 2.00 s\nTime metrics:\n  Total Gradle task time: 2.00 s\n  @: 1.00 s\n"
             "Build attributes:\n  REBUILD_REASON: @\n"},
};

/* XML and JSON can put line ends in a name too, and the others can put bytes there that are not UTF-8. */
static const char *hostile_in(enum syntax syntax)
{
    if (syntax == XML)
        return format("%s&#10;===&#10;z", replace(replace(HOSTILE, "&", "&amp;"), "<", "&lt;"));
    if (syntax == JSON)
        return format("%s\\n===\\n\\u001b\\uffffz", replace(replace(HOSTILE, "\\", "\\\\"), "\"", "\\\""));
    return replace(HOSTILE "\a\xFF\xEF\xBF\xBFz", ";", syntax == FOLDED ? "," : ";");
}

static void expect_printable(const char *text)
{
    for (struct span rest = span_of(text); rest.len;) {
        uint32_t code = utf8_next(&rest);
        if (code == UTF8_INVALID || (code != '\n' && utf8_is_control(code)))
            fail_msg("character %#x is raw in:\n%s", code, text);
    }
}

/* The characters of `marks` that no backslash escapes. */
static char *markup_of(const char *text, const char *marks)
{
    struct text found = {0};
    for (; *text; text++)
        if (*text == '\\' && text[1] && text[1] != '\n')
            text++;
        else if (strchr(marks, *text))
            text_char(&found, *text);
    return (char *)kept_text(&found).at;
}

/* The separators outside quotes, and the start of any formula. */
static char *csv_structure(const char *text)
{
    struct text found = {0};
    bool quoted = false, at_start = true;
    for (; *text; text++) {
        bool separates = !quoted && (*text == ',' || *text == '\n');
        if (separates || (at_start && *text == '='))
            text_char(&found, *text);
        quoted ^= *text == '"';
        at_start = separates || (at_start && *text == '"');
    }
    return (char *)kept_text(&found).at;
}

static void expect_same_structure(const pk_table *plain, const pk_table *hostile)
{
    const char *csv = render(hostile, "csv", ""), *plain_csv = render(plain, "csv", "");
    if (strcmp(csv_structure(csv), csv_structure(plain_csv)) != 0)
        fail_msg("%s\nhas other cells than\n%s", csv, plain_csv);
    const char *text = render(hostile, "text", ""), *plain_text = render(plain, "text", "");
    const char *markdown = render(hostile, "markdown", "");
    expect_printable(text);
    expect_printable(render(hostile, "text", "--width=80"));
    if (occurrences(text, "\n") != occurrences(plain_text, "\n"))
        fail_msg("%s\nhas other lines than\n%s", text, plain_text);
    expect_printable(markdown);
    assert_string_equal(markup_of(markdown, "|\n`*[<"), markup_of(render(plain, "markdown", ""), "|\n`*[<"));
    const char *json = render(hostile, "json", "");
    yajl_val document = yajl_tree_parse(json, NULL, 0);
    assert_non_null(document);
    yajl_tree_free(document);
    expect_printable(json);
}

/* NULL if the view has nothing to show of this input. */
static pk_table *table_of(pk_profile *profile, const char *name, const char *settings)
{
    pk_table *table = NULL;
    pk_error *error = pk_view(profile, name, options_of(settings), &table);
    pk_error_free(error);
    return table;
}

static size_t compare_tables(pk_profile *plain, pk_profile *hostile, const char *name, const char *settings)
{
    AUTO(release_table) pk_table *first = table_of(plain, name, settings);
    AUTO(release_table) pk_table *second = table_of(hostile, name, settings);
    assert_true(!first == !second);
    if (first)
        expect_same_structure(first, second);
    return first != NULL;
}

/* The usual columns, the screen, and then each column that the view can have. */
static size_t compare_view(pk_profile *plain, pk_profile *hostile, const char *name, const char *grouping)
{
    AUTO(release_table) pk_table *columns = NULL;
    if (!compare_tables(plain, hostile, name, grouping))
        return 0;
    size_t compared = 1 + compare_tables(plain, hostile, name, format("%s --screen", grouping));
    assert_ok(pk_describe(name, &columns));
    for (char *rest = rows(columns, "column"), *column; (column = strsep(&rest, "\n")) && *column;)
        compared += compare_tables(plain, hostile, name, format("%s --columns=%s", grouping, column));
    return compared;
}

static void put_inputs(size_t i)
{
    put("plain", replace(inputs[i].text, "@", PLAIN));
    put("hostile", replace(inputs[i].text, "@", hostile_in(inputs[i].syntax)));
}

TEST(every_column_of_every_view)
{
    AUTO(release_table) pk_table *views = NULL;
    assert_ok(pk_describe("views", &views));
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        put_inputs(i);
        pk_profile *plain = load("plain"), *hostile = load("hostile");
        size_t compared = 0;
        for (char *rest = rows(views, "name|keys"), *keys; (keys = strsep(&rest, "\n")) && *keys;) {
            const char *name = strsep(&keys, "|");
            compared += compare_view(plain, hostile, name, "");
            for (char *key; (key = strsep(&keys, " ")) && *key;)
                compared += compare_view(plain, hostile, name, format("--by=%s", key));
        }
        assert_true(compared > 20);
        const char *naming_view = inputs[i].naming_view ? inputs[i].naming_view : "natural";
        assert_has(render(view("%s hostile", naming_view), "json", ""), "=x|y`*_[a]<b>&amp");
        expect_same_structure(view("diff plain --to plain --all --screen"),
                              view("diff hostile --to hostile --all --screen"));
    }
}

TEST(a_line_feed_in_a_path_starts_no_line)
{
    static const char *const commands[] = {"profkit \"$1\"", "profkit \"$1\" --markdown",
                                           "profkit diff \"$1\" --to \"$1\""};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        put("a-b", replace(inputs[i].text, "@", PLAIN));
        put("a\nb", replace(inputs[i].text, "@", PLAIN));
        for (size_t j = 0; j < COUNT_OF(commands); j++) {
            const char *shown = output("set -- 'a\nb'; %s", commands[j]);
            assert_has(shown, "\\x0ab");
            assert_int_equal(occurrences(shown, "\n"), occurrences(output("set -- a-b; %s", commands[j]), "\n"));
        }
    }
}

static size_t count_elements(const char *path)
{
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET);
    assert_non_null(document);
    size_t count = 0;
    for (xmlNode *node = xmlDocGetRootElement(document); node;) {
        count += strcmp((const char *)node->name, "text") != 0; /* a long label takes more lines */
        xmlNode *next = xmlFirstElementChild(node);
        for (; !next && node->type == XML_ELEMENT_NODE; node = node->parent)
            next = xmlNextElementSibling(node);
        node = next;
    }
    xmlFreeDoc(document);
    return count;
}

TEST(every_picture_and_export)
{
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i].in_no_tree)
            continue;
        put_inputs(i);
        for (int flame = 0; flame < 2; flame++) {
            output("for name in plain hostile; do profkit graph $name %s -o $name.svg || exit; done",
                   flame ? "--flame" : "");
            if (count_elements("hostile.svg") != count_elements("plain.svg"))
                fail_msg("%s\nhas other elements than\n%s", slurp("hostile.svg", NULL), slurp("plain.svg", NULL));
            assert_has(slurp("hostile.svg", NULL), "\\N,");
        }
        static const char *const formats[] = {"folded", "callgrind", "pprof"};
        for (size_t j = 0; j < COUNT_OF(formats); j++) {
            output("for name in plain hostile; do profkit export --to %s $name -o $name.out || exit; done", formats[j]);
            pk_table *copy = view("flat hostile.out --strict --format=%s", formats[j]);
            assert_string_equal(rows(copy, "self"), rows(view("flat plain.out --format=%s", formats[j]), "self"));
            assert_has(rows(copy, "name"),
                       j && inputs[i].syntax != FOLDED ? "=x|y`*_[a]<b>&amp;\"\\N,'" : "=x|y`*_[a]<b>&amp,\"\\N,'");
        }
    }
}
