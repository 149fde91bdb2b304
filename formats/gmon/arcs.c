#include "formats/gmon/arcs.h"

#include "formats/gmon/instructions.h"

/* Every call to a function has one address, and hashing that is quicker than searching the symbols. */
struct callee {
    uint64_t address, symbol;
};

struct search {
    const struct binary *binary;
    SET(struct callee, 2) callees;
    VEC(uint64_t) mcount_returns; /* by symbol: its arcs' `self`, or 0 if no arc shows it called */
    size_t last;                  /* the symbol found last: a file is in the order of its callers */
};

/* What speaks for a function as the caller. Each outweighs all those before it. */
enum evidence {
    LIES_IN_WINDOW = 1 << 0,
    CALLS_INDIRECTLY = 1 << 1, /* a direct call to another function would have had to end in a tail call */
    WAS_CALLED = 1 << 2,
    HAS_CALL = 1 << 3,
    CALLS_THE_CALLEE = 1 << 4,
};

/* An arc, in the binary's addresses. */
struct window {
    uint64_t first, last; /* the return addresses that it may have had */
    uint64_t callee_start, mcount_return;
};

/* A call may enter past the function's start: ppc64's local calls do. */
static bool leads_to_callee(struct call_instruction call, struct window window)
{
    return call.kind == CALL_DIRECT && call.target >= window.callee_start && call.target < window.mcount_return;
}

/* A function's calls return past this: its own call to mcount, or else its start. */
static uint64_t prologue_end(const struct search *search, size_t at)
{
    return search->mcount_returns.at[at] ? search->mcount_returns.at[at] : search->binary->symbols.at[at].start;
}

static unsigned evidence_for(const struct search *search, size_t at, struct window window)
{
    uint64_t after = prologue_end(search, at), end = search->binary->symbols.at[at].end;
    unsigned best = 0, base = LIES_IN_WINDOW | (search->mcount_returns.at[at] ? WAS_CALLED : 0U);
    for (uint64_t address = window.first > after ? window.first : after + 1;
         address <= window.last && address <= end && !(best & CALLS_THE_CALLEE); address++) {
        struct call_instruction call = call_before(search->binary, address);
        unsigned evidence = leads_to_callee(call, window) ? base | HAS_CALL | CALLS_THE_CALLEE
                            : call.kind == CALL_INDIRECT  ? base | HAS_CALL | CALLS_INDIRECTLY
                            : call.kind == CALL_DIRECT    ? base | HAS_CALL
                            : address < end               ? base
                                                          : 0;
        best = evidence > best ? evidence : best;
    }
    return best;
}

/* `first` is the first symbol that ends after the window's start. Of equals, the earlier wins. */
static size_t best_in_window(const struct search *search, size_t first, struct window window)
{
    const struct binary *binary = search->binary;
    size_t end = first, chosen = NO_SYMBOL;
    while (end < binary->symbols.len && prologue_end(search, end) < window.last)
        end++;
    if (end == first + 1)
        return first;
    for (unsigned best = 0; first < end; first++) {
        unsigned evidence = evidence_for(search, first, window);
        chosen = evidence > best ? first : chosen;
        best = evidence > best ? evidence : best;
    }
    return chosen;
}

static size_t symbol_from(struct search *search, uint64_t address)
{
    const struct binary *binary = search->binary;
    for (size_t near = search->last; near < binary->symbols.len && near - search->last < 2; near++)
        if (binary->symbols.at[near].start <= address && address < binary->symbols.at[near].end)
            return search->last = near;
    return search->last = binary_symbol_from(binary, address);
}

/* With nothing to go by: the function at the address, else one that starts or ends within two words of it. */
static size_t nearest(const struct binary *binary, size_t at, uint64_t address)
{
    const struct symbol *symbols = binary->symbols.at;
    uint64_t reach = 2 * (uint64_t)binary->word_size;
    if (at < binary->symbols.len && (symbols[at].start <= address || symbols[at].start - address < reach))
        return at;
    return at && address - symbols[at - 1].end < reach ? at - 1 : NO_SYMBOL;
}

static size_t find_caller(struct search *search, struct window window, size_t callee)
{
    const struct binary *binary = search->binary;
    const struct symbol *symbols = binary->symbols.at;
    size_t at = symbol_from(search, window.first);
    /* gprof -s rewrites both addresses as the functions' own. */
    if (callee == NO_SYMBOL || window.mcount_return - symbols[callee].start <= 1)
        return nearest(binary, at, window.first);
    window.callee_start = symbols[callee].start;
    /* A call that does not return, as to exit(), can be the last instruction of the function before. */
    if (at && symbols[at - 1].end == window.first && leads_to_callee(call_before(binary, window.first), window))
        return at - 1;
    size_t chosen = best_in_window(search, at, window);
    return chosen == NO_SYMBOL ? nearest(binary, at, window.first) : chosen;
}

static bool find_callee(struct search *search, uint64_t address, uint32_t *symbol)
{
    const struct binary *binary = search->binary;
    struct callee callee = {.address = address};
    uint32_t id = set_find(&search->callees, &callee);
    if (id) {
        *symbol = (uint32_t)search->callees.at[id].symbol;
        return true;
    }
    size_t at = binary_symbol_from(binary, address);
    callee.symbol = *symbol =
        at < binary->symbols.len && binary->symbols.at[at].start <= address ? (uint32_t)at : NO_SYMBOL;
    if (*symbol != NO_SYMBOL)
        search->mcount_returns.at[at] = address;
    return set_add(&search->callees, &callee) != 0;
}

static void search_free(struct search *search)
{
    set_free(&search->callees);
    vec_free(&search->mcount_returns);
}

bool gmon_find_arc_ends(const struct gmon *gmon, const struct binary *binary, uint64_t bias, struct arc_ends *ends)
{
    AUTO(search_free) struct search search = {.binary = binary};
    const struct gmon_arc *arcs = gmon->arcs.at;
    if (!vec_extend(&search.mcount_returns, binary->symbols.len + 1))
        return false;
    for (size_t i = 0; i < gmon->arcs.len; i++)
        if (!find_callee(&search, arcs[i].self - bias, &ends[i].callee))
            return false;
    struct symbol last = {0}; /* the function at the address before */
    for (size_t i = 0; i < gmon->arcs.len; i++) {
        uint64_t from = arcs[i].from - bias;
        struct window window = {
            .first = from, .last = from + gmon->call_window - 1, .mcount_return = arcs[i].self - bias};
        if (last.start < window.first && window.first < last.end && window.last <= last.end) { /* fast path */
            ends[i].caller = (uint32_t)search.last;
            continue;
        }
        ends[i].caller = (uint32_t)find_caller(&search, window, ends[i].callee);
        last = search.last < binary->symbols.len ? binary->symbols.at[search.last] : (struct symbol){0};
    }
    return true;
}
