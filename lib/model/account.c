#include "model/account.h"

#include "model/core_tables.h"

static const struct fact_column columns[] = {FACT_STRING(unread_file, path), FACT_NUMBER(unread_file, gaps),
                                             FACT_STRING(unread_file, warning)};
const struct fact_table unread_file_table = {
    .name = "unread_file", .since = 2, FACT_ROW(unread_file, columns), .key_words = 1};

const char *gap_reason(enum gap gap)
{
    switch (gap) {
    case GAP_CONTRADICTION:
        return "is incomplete, since its rows disagree with its own totals; record it again";
    case GAP_EMPTY:
        return "is empty; record it again, or leave it out";
    case GAP_FAILED:
        return "is of a build that failed, and so did only part of its work; mend the build first";
    case GAP_STOPPED:
        return "is of a run that stopped at its first error, so any others are hidden; mend that one, or let the tool "
               "go on";
    case GAP_NO_LEAK_CHECK:
        return "is of a run that did not check for leaks; run it with --leak-check=full";
    case GAP_NO_OCCURRENCES:
        return "does not say how often each error happened; gate on records, or run Valgrind with -s, which counts all "
               "but those before an exec";
    case GAP_UNNAMED_PLACES:
        return "does not name the function of each defect; give the binaries with --debug-dir, and UBSan "
               "print_stacktrace=1";
    case GAP_NO_UNINITIALISED:
        return "is of a run that did not check for uninitialised values; run it without --undef-value-errors=no";
    case GAP_NO_POSSIBLE_LEAKS:
        return "leaves out the blocks that are possibly lost; run it with --show-leak-kinds=definite,possible";
    case GAP_NO_REACHABLE_BLOCKS:
        return "leaves out the blocks that are still reachable; run it with --show-leak-kinds=all";
    case GAP_UNPLACED_LEAKS:
        return "has leaks with no stack; run it with --leak-check=full, or gate on bytes alone";
    case GAP_THREADS_ONLY:
        return "is of a tool that checks threads and not memory; run Memcheck or ASan too";
    default:
        return "is incomplete; record it again";
    }
}

bool facts_are_complete(const struct facts *facts)
{
    struct fact_rows unread = facts_rows(facts, &unread_file_table);
    const struct unread_file *files = unread.at;
    uint32_t gaps = facts_gaps(facts, CONTENT_ANY);
    FOR_IDS (id, unread)
        gaps |= files[id].gaps;
    return !(gaps & GAPS_OF_DAMAGE);
}
