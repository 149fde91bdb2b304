#include "formats/gmon/callers.h"

#include "formats/gmon/instructions.h"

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

static void list_mcount_returns(struct caller_search *search)
{
    const struct binary *binary = search->binary;
    search->out_of_memory |= !vec_extend(&search->mcount_returns, binary->symbols.len);
    for (size_t i = 0; i < search->gmon->arcs.len && !search->out_of_memory; i++) {
        uint64_t self = search->gmon->arcs.at[i].self - search->bias;
        size_t at = binary_symbol_from(binary, self);
        if (at < binary->symbols.len && binary->symbols.at[at].start <= self)
            search->mcount_returns.at[at] = self;
    }
}

/* A function's calls return past `after`, which is its start or its call to mcount, and at the latest to its end. */
static unsigned evidence_for(const struct caller_search *search, size_t at, struct window window)
{
    const struct symbol *symbol = &search->binary->symbols.at[at];
    uint64_t mcount_return = at < search->mcount_returns.len ? search->mcount_returns.at[at] : 0;
    uint64_t after = mcount_return ? mcount_return : symbol->start;
    unsigned best = 0, base = LIES_IN_WINDOW | (mcount_return ? WAS_CALLED : 0U);
    for (uint64_t address = window.first > after ? window.first : after + 1;
         address <= window.last && address <= symbol->end; address++) {
        struct call_instruction call = call_before(search->binary, address);
        unsigned evidence = leads_to_callee(call, window) ? base | HAS_CALL | CALLS_THE_CALLEE
                            : call.kind == CALL_INDIRECT  ? base | HAS_CALL | CALLS_INDIRECTLY
                            : call.kind == CALL_DIRECT    ? base | HAS_CALL
                            : address < symbol->end       ? base
                                                          : 0;
        best = evidence > best ? evidence : best;
    }
    return best;
}

/* `first` is the first symbol that ends after the window's start. Of equals, the earlier wins. */
static size_t best_in_window(struct caller_search *search, size_t first, struct window window)
{
    const struct binary *binary = search->binary;
    size_t chosen = SIZE_MAX;
    unsigned best = 0;
    if (!search->mcount_returns.len)
        list_mcount_returns(search);
    for (size_t at = first; at < binary->symbols.len && binary->symbols.at[at].start < window.last; at++) {
        unsigned evidence = evidence_for(search, at, window);
        chosen = evidence > best ? at : chosen;
        best = evidence > best ? evidence : best;
    }
    return chosen;
}

static size_t symbol_from(struct caller_search *search, uint64_t address)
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
    return at && address - symbols[at - 1].end < reach ? at - 1 : SIZE_MAX;
}

size_t find_caller(struct caller_search *search, const struct gmon_arc *arc, size_t callee)
{
    const struct binary *binary = search->binary;
    const struct symbol *symbols = binary->symbols.at;
    uint64_t from = arc->from - search->bias, self = arc->self - search->bias;
    size_t at = symbol_from(search, from);
    bool fills_window = at < binary->symbols.len && from + search->gmon->call_window - 1 <= symbols[at].end;
    if (fills_window && symbols[at].start < from)
        return at;
    /* gprof -s rewrites both addresses as the functions' own. */
    if (callee == SIZE_MAX || self - symbols[callee].start <= 1)
        return nearest(binary, at, from);
    struct window window = {.first = from,
                            .last = from + search->gmon->call_window - 1,
                            .callee_start = symbols[callee].start,
                            .mcount_return = self};
    /* A call that does not return, as to exit(), can be the last instruction of the function before. */
    if (at && symbols[at - 1].end == from && leads_to_callee(call_before(binary, from), window))
        return at - 1;
    size_t chosen = fills_window && symbols[at].start == from ? at : best_in_window(search, at, window);
    return chosen == SIZE_MAX ? nearest(binary, at, from) : chosen;
}

void caller_search_free(struct caller_search *search)
{
    vec_free(&search->mcount_returns);
}
