/* The rules of explain for a running program. Each has a case in which it fires, and a near one in which it does not.
 */
#include "support/support.h"

static char *found(const char *code, const char *text)
{
    put("in", text);
    return rows(view("explain in --where=\"code = '%s'\"", code), "subject|at_most_percent");
}

static char *said(void)
{
    return rows(view("explain in"), "evidence|advice");
}

/* parse() has the rest of 1,000 instructions, and at line 12 calls the first function, which calls the second. */
static char *calling(const char *first, const char *second, int cost)
{
    return format(
        "# callgrind format\nevents: Ir\nob=/bin/app\nfl=parse.cc\nfn=parse()\n10 %d\ncfn=%s\ncalls=5 1\n12 %d\n"
        "fn=%s\n1 10\ncfn=%s\ncalls=5 1\n1 %d\nfn=%s\n1 %d\n",
        990 - cost, first, cost + 10, first, second, cost, second, cost);
}

TEST(a_healthy_profile_has_no_finding)
{
    assert_has(output("profkit explain " WORDS "gmon.out " WORDS "words"), "no finding");
    assert_rows(view("explain " APP), NULL, "");
}

TEST(allocator_heavy)
{
    const char *grow = "void std::vector<int>::_M_realloc_insert<int>(int&&)";
    assert_string_equal(found("allocator-heavy", calling(grow, "malloc", 200)), "parse()|20\n");
    assert_has(said(), "from parse at parse.cc:12");
    assert_string_equal(found("allocator-heavy", calling(grow, "malloc", 140)), "");
    assert_string_equal(found("allocator-heavy", calling(grow, "free_list_walk", 200)), "");
    assert_string_equal(
        found("allocator-heavy", "main;load;operator new(unsigned long);malloc;_int_malloc 300\nmain 700\n"),
        "load|30\n");
}

TEST(unoptimized)
{
    char *two = calling("std::vector<int, std::allocator<int> >::size() const",
                        "int&& std::forward<int>(std::remove_reference<int>::type&)", 40);
    const char *third = "fn=parse()\ncfn=%s\ncalls=5 1\n13 10\nfn=%s\n1 10\n";
    const char *index = "std::vector<int, std::allocator<int> >::operator[](unsigned long)",
               *lookup = "std::map<int, int>::operator[](int const&)";
    assert_string_equal(found("unoptimized", format("%s%s", two, format(third, index, index))), "app|100\n");
    assert_string_equal(found("unoptimized", format("%s%s", two, format(third, lookup, lookup))), "");
    assert_string_equal(found("unoptimized", "f;std::vector<int>::size 200\nf;std::forward<int> 200\n"
                                             "f;std::vector<int>::end 200\n"),
                        "");
}

TEST(few_samples)
{
    assert_string_equal(found("few-samples", "main;f 30\nmain;g 19\n"), "samples|?\n");
    assert_has(said(), "14 points");
    assert_string_equal(found("few-samples", "main;f 70\nmain;g 30\n"), "");
}

TEST(missing_symbols)
{
    assert_string_equal(found("missing-symbols", "main;[libvendor.so] 300\nmain 700\n"), "[libvendor.so]|?\n");
    assert_string_equal(found("missing-symbols", "main;[libvendor.so] 200\nmain 800\n"), "");
}

static char *massif(int extra)
{
    return format("desc: (none)\ncmd: ./app\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=5\n"
                  "mem_heap_B=1500000\nmem_heap_extra_B=%d\nmem_stacks_B=0\nheap_tree=peak\n"
                  "n1: 1500000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
                  " n0: 1500000 0x10: push (list.c:7)\n",
                  extra);
}

TEST(small_blocks)
{
    assert_string_equal(found("small-blocks", massif(500000)), "push|25\n");
    assert_string_equal(found("small-blocks", massif(300000)), "");
}

static char *dhat(int peak)
{
    return replace(
        format("{'dhatFileVersion':2,'mode':'heap','verb':'Allocated','bklt':true,'bkacc':false,'tu':'instrs',"
               "'Mtu':'Minstr','tuth':500,'cmd':'./app','pid':1,'te':9,'tg':5,'pps':[{'tb':640000,'tbk':20000,"
               "'tl':9,'mb':%d,'mbk':1,'gb':%d,'gbk':1,'eb':0,'ebk':0,'fs':[1]}],"
               "'ftbl':['[root]','0x10: format (text.c:7)']}\n",
               peak, peak),
        "'", "\"");
}

TEST(short_lived_blocks)
{
    assert_string_equal(found("short-lived-blocks", dhat(32)), "format|100\n");
    assert_string_equal(found("short-lived-blocks", dhat(320000)), "");
}
