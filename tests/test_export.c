/* Exports, read back. */
#include "support/support.h"

#include <zlib.h>

/* Inputs, and their totals in the units of an export. */
static const struct {
    const char *inputs;
    double total;
} wholes[] = {{APP, 100},
              {"$DATA/callgrind/recursion/callgrind.out", 661877},
              {"$DATA/gmon/recursion/gmon.out", 0.29e9},
              {WORDS "gmon.out", 4.25e9},
              {BUILD_LOG " " BUILD_PAGE, 75e9},
              {WORDS "memcheck.log", 11306}};

TEST(folded_stacks)
{
    assert_string_equal(output("profkit export --to folded " APP " | LC_ALL=C sort"),
                        "main 10\nmain;emit 10\nmain;emit;lex 10\nmain;parse 30\nmain;parse;lex 40\n");
    assert_has(document("folded " APP " --metric=Dr --hide=lex"), "main;parse 7\n");
    assert_has(notes(), "inferred");
    assert_has(document("folded " BUILD_LOG), ";LTOBitcodeOptimization;GlobalOptPass 12400000000\n");
    assert_lacks(notes(), "inferred");
    put("in", "events: A\nfn=a;b\n1 1\n");
    assert_lacks(document("folded in"), ";");
}

TEST(a_folded_name_never_ends_in_a_number_of_its_own)
{
    put("in", "Patch, pass 1: 5 msec\nv 1.5: 2 msec\nutf8: 1 msec\n");
    assert_string_equal(document("folded in"), "Patch, pass_1 5000000\nv_1.5 2000000\nutf8 1000000\n");
}

/* Two callers enter the cycle of a and b at different members. */
TEST(inferred_stacks_enter_a_cycle_where_its_callers_do)
{
    put("in", "events: A\nfn=main\n1 0\ncfn=a\ncalls=1 1\n1 70\ncfn=other\ncalls=1 1\n1 30\nfn=other\n1 0\ncfn=b\n"
              "calls=1 1\n1 30\nfn=a\n1 20\ncfn=b\ncalls=1 1\n1 50\nfn=b\n1 80\ncfn=a\ncalls=1 1\n1 0\n");
    assert_string_equal(output("profkit export --to folded in | LC_ALL=C sort"),
                        "main;a 20\nmain;a;b 50\nmain;other;b 30\n");
}

/* b is entered at a cost of 30 and has only 10 of its own, so the rest is a's, by the call that closes the cycle. */
TEST(what_no_opened_call_can_carry_lies_under_the_cycle)
{
    put("in", "events: A\nfn=main\n1 0\ncfn=a\ncalls=1 1\n1 70\ncfn=b\ncalls=1 1\n1 30\n"
              "fn=a\n1 90\ncfn=b\ncalls=1 1\n1 1\nfn=b\n1 10\ncfn=a\ncalls=1 1\n1 21\n");
    assert_string_equal(output("profkit export --to folded in | LC_ALL=C sort"),
                        "main;a 70\nmain;b 10\nmain;b;[cycle 1];a 20\n");
}

TEST(inferred_stacks_contradict_no_call_and_no_cost)
{
    static const char *const profiles[] = {"$DATA/callgrind/recursion/callgrind.out", "$DATA/gmon/recursion/gmon.out",
                                           WORDS "callgrind.out"};
    for (size_t i = 0; i < LENGTH_OF(profiles); i++) {
        pk_table *flat = view("flat %s", profiles[i]);
        const char *calls = format("\n%s", rows(view("calls %s", profiles[i]), "caller|callee"));
        const char *stacks = document("folded %s", profiles[i]);
        for (char *rest = format("%s", stacks), *line; (line = strsep(&rest, "\n")) && *line;) {
            *strrchr(line, ' ') = '\0';
            for (const char *caller = strsep(&line, ";"), *callee; (callee = strsep(&line, ";")); caller = callee)
                if (*caller != '[' && *callee != '[')
                    assert_has(calls, format("\n%s|%s\n", caller, callee));
        }
        for (size_t at = 0; at < pk_table_rows(flat); at++) {
            const char *name = pk_table_text(flat, at, pk_table_column(flat, "name"));
            if (pk_table_real(flat, at, pk_table_column(flat, "estimated")) > 0 || i == 1 ||
                strchr(row(flat, "name|self", name), '\n'))
                continue;
            double held = 0;
            for (char *rest = format("%s", stacks), *line; (line = strsep(&rest, "\n")) && *line;) {
                char *count = strrchr(line, ' ');
                *count = '\0';
                held += strstr(format(";%s;", line), format(";%s;", name)) ? strtod(count + 1, NULL) : 0;
            }
            assert_true(held <= pk_table_real(flat, at, pk_table_column(flat, "inclusive")) + sum(flat, "self") / 1e4);
        }
    }
}

TEST(a_tiny_branch_is_charged_to_its_parent)
{
    put("in", "events: A\nfn=main\n1 99979\ncfn=kept\ncalls=1 1\n1 12\ncfn=tiny\ncalls=1 1\n1 9\nfn=kept\n1 "
              "12\nfn=tiny\n1 9\n");
    assert_string_equal(document("folded in"), "main 99988\nmain;kept 12\n");
}

TEST(totals_survive_in_folded_stacks_and_callgrinds_format)
{
    for (size_t i = 0; i < LENGTH_OF(wholes); i++) {
        double total = 0;
        for (char *rest = document("folded %s", wholes[i].inputs), *line; (line = strsep(&rest, "\n")) && *line;)
            total += strtod(strrchr(line, ' '), NULL);
        assert_near(total, wholes[i].total, 0);
        put("out", document("callgrind %s", wholes[i].inputs));
        assert_near(sum(view("flat out --strict"), "self"), wholes[i].total, 0);
    }
}

TEST(callgrinds_format_keeps_functions_and_calls)
{
    const char *columns = "name|file|self|inclusive|calls";
    put("out", document("callgrind " APP));
    assert_rows(view("flat out --sort=name"), columns, rows(view("flat " APP " --sort=name"), columns));
    need_tools("callgrind_annotate");
    char *report = output("callgrind_annotate --inclusive=yes --auto=no --show-percs=no out | tr -s ' '");
    assert_has(report, "100 10 PROGRAM TOTALS");
    assert_has(report, "70 7 app.c:parse");
    put("out", document("callgrind " WORDS "gmon.out"));
    assert_has(output("callgrind_annotate --auto=no --show-percs=no out | tr -s ' '"), "4,250,000,000 PROGRAM TOTALS");
}

struct message {
    const unsigned char *at, *end;
};

static uint64_t varint(struct message *message)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        if (!message->at || message->at >= message->end || shift >= 64)
            abort(); /* the message is malformed, or lacks the field */
        value |= (uint64_t)(*message->at & 127) << shift;
        if (*message->at++ < 128)
            return value;
    }
}

/* The bytes of a protobuf field's `skip`-th occurrence, be it a number or a message; empty if there is none. */
static struct message field(struct message message, uint64_t number, uint64_t skip)
{
    while (message.at < message.end) {
        uint64_t tag = varint(&message);
        struct message content = message;
        uint64_t size = varint(&message);
        if ((tag & 7) == 2) {
            content.at = message.at;
            message.at += size;
        }
        content.end = message.at;
        if (tag >> 3 == number && skip-- == 0)
            return content;
    }
    return (struct message){0};
}

static uint64_t number_in(struct message message, uint64_t number)
{
    struct message content = field(message, number, 0);
    return varint(&content);
}

enum { SAMPLE = 2, LOCATION = 4, FUNCTION = 5, STRING = 6 };

static struct message with_id(struct message profile, uint64_t number, uint64_t id)
{
    for (uint64_t i = 0;; i++)
        if (number_in(field(profile, number, i), 1) == id)
            return field(profile, number, i);
}

static struct message pprof_of(const char *inputs)
{
    static unsigned char bytes[1 << 20];
    output("profkit export --to pprof %s -o out.pb.gz", inputs);
    gzFile file = gzopen("out.pb.gz", "rb");
    int size = gzread(file, bytes, sizeof bytes);
    assert_true(size > 0 && !gzdirect(file));
    assert_int_equal(gzclose(file), Z_OK);
    return (struct message){bytes, bytes + size};
}

TEST(pprof_has_the_stacks_leaf_first)
{
    struct message profile = pprof_of(APP), sample;
    char *stacks = format("\n");
    for (uint64_t i = 0; (sample = field(profile, SAMPLE, i)).at; i++) {
        for (struct message ids = field(sample, 1, 0); ids.at < ids.end;) {
            struct message line = field(with_id(profile, LOCATION, varint(&ids)), 4, 0);
            struct message name = field(profile, STRING, number_in(with_id(profile, FUNCTION, number_in(line, 1)), 2));
            stacks = format("%s%.*s ", stacks, (int)(name.end - name.at), (const char *)name.at);
        }
        stacks = format("%s%d\n", stacks, (int)number_in(sample, 2));
    }
    assert_has(stacks, "\nlex emit main 10\n");
    assert_has(stacks, "\nemit main 10\n");
}

TEST(totals_survive_in_pprof)
{
    for (size_t i = 0; i < LENGTH_OF(wholes); i++) {
        struct message profile = pprof_of(wholes[i].inputs), sample;
        uint64_t total = 0;
        for (uint64_t at = 0; (sample = field(profile, SAMPLE, at)).at; at++)
            total += number_in(sample, 2); /* the first of its values */
        assert_near((double)total, wholes[i].total, 0);
    }
}

TEST(what_cannot_be_exported)
{
    put("in", "events: Memory\nfn=f\n1 -5\nfn=g\n1 9\n");
    assert_has(refusal(PK_ERROR_INPUT, "folded in"), "negative");
    refusal(PK_ERROR_INPUT, "folded $SAMPLES/kotlin/Shapes.kt");
    assert_has(complaint(2, "profkit export " APP), "--to");
    assert_has(complaint(2, "profkit export --to pprf " APP), "pprof");
}

#define STACKS "$DATA/stacks/"
#define TWO_EVENTS SOURCE_DIR "/tests/fuzz/corpus/perf-script/script.txt"

static void expect_same(const char *original, const char *request, const char *columns)
{
    const char *copy = rows(view("%s out --strict", request), columns);
    assert_string_equal(copy, rows(view("%s %s", request, original), columns));
}

TEST(measured_stacks_read_back_with_the_same_figures)
{
    static const char *const inputs[] = {STACKS "go-cpu/profile.pb.gz", STACKS "script-srcline/profile.txt.gz",
                                         STACKS "script-default/profile.txt.gz",
                                         STACKS "script-no-stacks/profile.txt.gz", TWO_EVENTS};
    for (size_t i = 0; i < LENGTH_OF(inputs); i++) {
        output("profkit export --to pprof %s -o out", inputs[i]);
        expect_same(inputs[i], "flat", "name|file|object|self|inclusive|samples");
        expect_same(inputs[i], "flat --no-inline", "name|self|inclusive");
        expect_same(inputs[i], "flat --by=line --columns=name,file,line,self,callees", NULL);
        expect_same(inputs[i], "flat --by=thread", "thread|tid|self|samples");
        expect_same(inputs[i], "tree --sort=path", "path|self");
        output("profkit export --to callgrind %s -o out", inputs[i]);
        expect_same(inputs[i], "flat --sort=name '--where=self>0 OR inclusive>0'", "name|self|inclusive|calls");
        expect_same(inputs[i], "info", "metric|total");
        const char *stacks = output("profkit export --to folded %s | tee out | LC_ALL=C sort", inputs[i]);
        assert_string_equal(output("profkit export --to folded out | LC_ALL=C sort"), stacks);
    }
}

TEST(every_metric_is_exported_unless_one_is_picked)
{
    for (int pprof = 0; pprof < 2; pprof++) {
        const char *form = pprof ? "pprof" : "callgrind";
        output("profkit export --to %s " TWO_EVENTS " -o out", form);
        expect_same(TWO_EVENTS, "flat --metric=page-faults '--where=self>0'",
                    pprof ? "name|self|samples" : "name|self");
        output("profkit export --to %s " APP " -o out", form);
        expect_same(APP, "flat --metric=Dr", "name|self|inclusive");
        output("profkit export --to %s " APP " --metric Dr -o out", form);
        assert_rows(view("info out"), "metric|total", "Dr|10\n");
    }
}

TEST(costs_within_valgrinds_cycles_stay_exact)
{
    const char *in = "$DATA/callgrind/recursion/callgrind.out";
    output("profkit export --to callgrind %s -o out", in);
    expect_same(in, "flat --sort=name,self,inclusive", "name|self|inclusive|calls|estimated");
    expect_same(in, "calls --sort=caller,callee,inclusive", "caller|callee|calls|inclusive");
}

TEST(a_function_that_is_only_called_keeps_the_cost_of_its_calls)
{
    put("in", "events: A\nfn=main\n1 5\ncfn=elsewhere\ncalls=2 1\n1 4\n");
    output("profkit export --to callgrind in -o out");
    assert_row(view("flat out"), "name|inclusive|calls", "elsewhere", "4|2");
}

/* f has lines in two files, and calls g from two of them. */
TEST(lines_and_the_costs_of_their_calls_are_kept)
{
    put("in", "events: A\nfl=a.c\nfn=main\n1 5\ncfn=f\ncalls=1 10\n2 60\ncfn=f\ncalls=1 10\n3 35\nfn=f\n10 20\ncfn=g\n"
              "calls=2 20\n11 30\nfi=b.h\n7 25\ncfi=a.c\ncfn=g\ncalls=1 20\n8 20\nfl=a.c\nfn=g\n20 50\n");
    for (int pprof = 0; pprof < 2; pprof++) {
        output("profkit export --to %s in -o out", pprof ? "pprof" : "callgrind");
        expect_same("in", "flat --by=line --sort=line --columns=name,file,line,self,callees", NULL);
        expect_same("in", "flat", pprof ? "name|file|self|inclusive" : "name|file|self|inclusive|calls");
    }
    view("flat out");
    assert_has(notes(), "inferred");
}

TEST(the_rounding_of_gprofs_text_makes_no_root)
{
    const char *stacks = document("folded " WORDS "gprof.txt");
    assert_has(stacks, "main;load(Index&, int);Index::add(char const*);Index::find(char const*) const 2125000000\n");
    assert_int_equal(occurrences(stacks, "main;"), occurrences(stacks, "\n"));
}

TEST(every_export_takes_null_for_the_options)
{
    static const char *const formats[] = {"callgrind", "pprof", "folded", "trace"};
    pk_profile *profile = load("$SAMPLES/ninja/.ninja_log");
    FILE *file = fopen("out", "wb");
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        assert_ok(pk_export(profile, formats[i], NULL, pk_write_stream, file));
    assert_int_equal(fclose(file), 0);
    assert_has(output("tail -c 100000 out | grep -a traceEvents"), "traceEvents");
}
