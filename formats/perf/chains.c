/* From a sample's chain of addresses to a stack. A chain runs from the innermost frame outwards, and a marker in it
 * says whose addresses follow. The first address after a marker is exact, and the others are return addresses. */
#include "formats/perf/reading.h"

/* The cache of chains starts afresh at this size, so that processes at ever new addresses cannot fill the memory. */
enum { MOST_KNOWN_CHAINS = 500000 };

/* A chain in the host's byte order, and perhaps not aligned. */
struct chain {
    struct span words;
    bool is_the_kernels; /* and so ends at the kernel's limit */
    bool is_known_cut;
};

static bool is_marker(uint64_t word)
{
    return word >= CHAIN_FIRST_MARKER;
}

static enum cpu_mode mode_of_marker(uint64_t marker)
{
    return marker == CHAIN_USER ? MODE_USER : marker == CHAIN_KERNEL ? MODE_KERNEL : MODE_HYPERVISOR;
}

/* The process whose addresses are being looked up. */
struct walk {
    struct perf_reading *perf;
    uint32_t process;
    struct mapping last_mapping; /* most frames share their neighbour's */
};

/* Adds the place of an address to `places`, and starts to fetch its site. */
static inline pk_error *add_place(struct walk *walk, enum cpu_mode mode, uint64_t ip)
{
    struct perf_reading *perf = walk->perf;
    const struct mapping *mapping = NULL;
    if (mode == MODE_KERNEL) {
        mapping = perf_process_find(&perf->processes, perf->kernel, ip);
    } else if (mode == MODE_USER || mode == MODE_UNKNOWN) {
        mapping = &walk->last_mapping;
        if ((ip < mapping->start || ip >= mapping->end) &&
            (mapping = perf_process_find(&perf->processes, walk->process, ip)))
            walk->last_mapping = *mapping;
    }
    struct chain_place place = {.in_kernel = mode == MODE_KERNEL};
    if (mapping) {
        place.object = mapping->object;
        place.place = ip + mapping->shift;
    } else {
        TRY(perf_objects_unmapped(&perf->objects, place.in_kernel, &place.object));
        place.place = place.in_kernel ? ip : 0;
    }
    __builtin_prefetch(
        site_table_slot(&perf->objects.sites, perf_objects_key(&perf->objects, place.object, place.place)));
    TRY_ALLOC(vec_push(&perf->chains.places, place));
    return NULL;
}

/* Fills `places`, and gives the number of addresses in the chain. */
static pk_error *find_places(struct walk *walk, const struct perf_sample *sample, struct span words, size_t *depth)
{
    struct perf_reading *perf = walk->perf;
    bool is_simpleperf = perf->features.is_simpleperf; /* which has already moved return addresses into their calls */
    bool has_ip = perf->events.list.at[sample->event].fields & SAMPLE_IP, is_exact = true;
    enum cpu_mode mode = sample->mode;
    size_t addresses = 0;
    perf->chains.places.len = 0;
    if (has_ip)
        TRY(add_place(walk, mode, sample->ip));
    for (size_t at = 0; at < words.len; at += sizeof(uint64_t)) {
        uint64_t word = load_64(words.at + at);
        if (is_marker(word)) {
            mode = mode_of_marker(word);
            is_exact = true;
            continue;
        }
        /* A chain starts with the sampled address again, or where the interrupt came, a few instructions later. */
        bool repeats_ip = !addresses++ && has_ip && (word == sample->ip || (mode == sample->mode && !is_simpleperf));
        if (word && !repeats_ip)
            TRY(add_place(walk, mode, is_exact || is_simpleperf ? word : word - 1));
        is_exact = false;
    }
    *depth = addresses;
    return perf->chains.places.len ? NULL : add_place(walk, MODE_HYPERVISOR, 0);
}

/* Fills `locations` from `places`. */
static pk_error *find_locations(struct perf_reading *perf, struct known_chain *result)
{
    struct perf_objects *objects = &perf->objects;
    id_vec *locations = &perf->chains.locations;
    locations->len = 0;
    for (size_t i = 0; i < perf->chains.places.len; i++) {
        struct chain_place place = perf->chains.places.at[i];
        struct code_site added;
        const struct code_site *site =
            site_table_find(&objects->sites, perf_objects_key(objects, place.object, place.place));
        if (!site) {
            TRY(perf_objects_add_site(objects, place.object, place.place, &added));
            site = &added;
        }
        if (!i) {
            result->object = site->object;
            result->is_named = site->is_named;
        } else if (place.in_kernel && !site->is_named && locations->at[locations->len - 1] == site->frames) {
            continue; /* without its symbols, the kernel is one frame */
        }
        if (!site->has_inlined)
            TRY_ALLOC(vec_push(locations, site->frames));
        for (uint32_t at = site->frames; site->has_inlined && objects->inlined_frames.at[at]; at++)
            TRY_ALLOC(vec_push(locations, objects->inlined_frames.at[at]));
    }
    return NULL;
}

static pk_error *walk_chain(struct perf_reading *perf, const struct perf_sample *sample, uint32_t process,
                            struct chain chain, struct known_chain *result)
{
    const struct perf_event *event = &perf->events.list.at[sample->event];
    size_t depth;
    TRY(find_places(&(struct walk){.perf = perf, .process = process}, sample, chain.words, &depth));
    TRY(find_locations(perf, result));
    bool has_callers = event->fields & (SAMPLE_CALLCHAIN | SAMPLE_USER_STACK);
    result->cost.stack = builder_call_stack(perf->reading->builder, perf->chains.locations.at,
                                            perf->chains.locations.len, has_callers ? STACK_WHOLE : STACK_NO_CALLERS);
    result->is_cut = chain.is_known_cut || (chain.is_the_kernels && depth >= event->depth_limit);
    return NULL;
}

/* 128 bits stand for a chain, since keeping the addresses to compare would double the memory and the cache misses. */
static void digest_chain(struct span words, uint64_t digest[2])
{
    uint64_t first = digest[0], second = digest[1];
    for (size_t at = 0; at < words.len; at += 2 * sizeof(uint64_t)) {
        uint64_t a = load_64(words.at + at), b = words.len - at > sizeof a ? load_64(words.at + at + sizeof a) : 0;
        first = hash_mix(first ^ a, b);
        second = hash_mix(a, second ^ b);
    }
    digest[0] = first;
    digest[1] = second;
}

void known_chain_flush(struct known_chain *chain, struct builder *builder)
{
    if (chain->cost.samples)
        builder_stack_cost(builder, chain->cost);
    chain->cost = (struct stack_cost){.stack = chain->cost.stack};
}

void perf_chains_flush(struct perf_chains *chains, struct builder *builder)
{
    FOR_IDS (id, chains->known)
        known_chain_flush(&chains->known.at[id], builder);
}

static pk_error *find_chain(struct perf_reading *perf, const struct perf_sample *sample, uint32_t process,
                            struct chain chain, struct known_chain **result)
{
    struct perf_chains *chains = &perf->chains;
    const struct perf_process *processes = perf->processes.processes.at;
    const uint64_t setting[] = {sample->ip, (uint64_t)sample->event << 32 | (uint32_t)sample->mode,
                                processes[process].state, processes[perf->kernel].state};
    struct known_chain row = {.digest = {chain.words.len, chain.is_known_cut}};
    digest_chain((struct span){.at = (const char *)setting, .len = sizeof setting}, row.digest);
    digest_chain(chain.words, row.digest);
    uint32_t id = set_find(&chains->known, &row);
    if (!id) {
        TRY(walk_chain(perf, sample, process, chain, &row));
        if (chains->known.len > MOST_KNOWN_CHAINS) {
            perf_chains_flush(chains, perf->reading->builder);
            set_free(&chains->known);
        }
        TRY_ALLOC(id = set_add(&chains->known, &row));
    }
    *result = &chains->known.at[id];
    return NULL;
}

static pk_error *locate(void *context, uint64_t ip, struct binary **binary, uint64_t *address)
{
    struct walk *walk = context;
    const struct mapping *mapping = perf_process_find(&walk->perf->processes, walk->process, ip);
    *binary = NULL;
    return mapping ? perf_objects_locate(&walk->perf->objects, mapping->object, ip + mapping->shift, binary, address)
                   : NULL;
}

/* A recording that was killed or cut does not name its architecture, but each has its own set of registers. */
static unsigned machine_of(struct span architecture, uint64_t register_mask, bool is_32_bit)
{
    const uint64_t x86_64 = 0xFF0FFF, x86 = 0xFFF, arm = 0xFFFF, arm64 = 0x1FFFFFFFF;
    if (architecture.len ? span_among(architecture, "x86_64 amd64 x86 i386 i486 i586 i686")
                         : register_mask == x86_64 || register_mask == x86)
        return is_32_bit ? EM_386 : EM_X86_64;
    if (architecture.len ? span_starts(architecture, "arm") || span_is(architecture, "aarch64")
                         : register_mask == arm || (register_mask & arm64) == arm64)
        return is_32_bit ? EM_ARM : EM_AARCH64;
    return EM_NONE;
}

static pk_error *add_exact(struct perf_chains *chains, uint64_t ip)
{
    TRY_ALLOC(vec_push(&chains->completed, CHAIN_USER) && vec_push(&chains->completed, ip));
    return NULL;
}

static pk_error *add_unwound(struct perf_reading *perf, const struct perf_sample *sample, uint32_t process)
{
    struct perf_chains *chains = &perf->chains;
    uint64_t registers[64], mask = perf->events.list.at[sample->event].register_mask;
    struct cursor recorded = sample->registers;
    for (size_t i = 0; cursor_left(&recorded); i++)
        registers[i] = cursor_u64(&recorded);
    struct stack_copy copy = {.register_mask = mask,
                              .registers = registers,
                              .bytes = sample->stack,
                              .machine = machine_of(perf->features.architecture, mask, sample->is_32_bit)};
    TRY(unwind(&copy, locate, &(struct walk){.perf = perf, .process = process}, &chains->unwound));
    if (!chains->obstacle)
        chains->obstacle = unwind_obstacle(copy.machine);
    for (size_t i = 0; i < chains->unwound.ips.len; i++)
        TRY(add_exact(chains, chains->unwound.ips.at[i]));
    return NULL;
}

/* With --call-graph lbr, the processor's record of branches holds the address of each call that has not returned. */
static pk_error *add_branch_callers(struct perf_chains *chains, struct cursor branches)
{
    while (cursor_left(&branches)) {
        TRY(add_exact(chains, cursor_u64(&branches)));
        cursor_part(&branches, 2, sizeof(uint64_t));
    }
    return NULL;
}

/* Adds the kernel's part of a chain, and up to `most` words of the user's. */
static pk_error *add_recorded(struct perf_chains *chains, struct cursor chain, size_t most)
{
    for (bool in_user = false; cursor_left(&chain);) {
        uint64_t word = cursor_u64(&chain);
        if (word == CHAIN_USER_DEFERRED || (in_user && !most--))
            break;
        in_user |= word == CHAIN_USER;
        TRY_ALLOC(vec_push(&chains->completed, word));
    }
    return NULL;
}

pk_error *perf_chain_of(struct perf_reading *perf, const struct perf_sample *sample, uint32_t process,
                        struct cursor callers, struct known_chain **result)
{
    struct perf_chains *chains = &perf->chains;
    const struct perf_event *event = &perf->events.list.at[sample->event];
    bool copies_stacks = event->fields & SAMPLE_USER_STACK;
    bool unwinds = sample->registers.bytes.len && (sample->stack.len || !perf->features.is_simpleperf);
    bool has_branch_callers = (event->branches & BRANCH_CALL_STACK) && sample->branches.bytes.len;
    bool is_native = perf->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    struct chain chain = {.words = sample->chain.bytes, .is_the_kernels = !copies_stacks};
    perf->flaws.is_unwound |= copies_stacks;
    if (!unwinds && !has_branch_callers && is_native && !perf_sample_is_deferred(sample))
        return find_chain(perf, sample, process, chain, result);

    chains->completed.len = 0;
    TRY_ALLOC(vec_reserve(&chains->completed, 1));
    TRY(add_recorded(chains, sample->chain, unwinds ? 0 : has_branch_callers ? 1 : SIZE_MAX));
    if (unwinds) {
        TRY(add_unwound(perf, sample, process));
    } else if (has_branch_callers) {
        TRY(add_branch_callers(chains, sample->branches));
    } else if (cursor_left(&callers)) {
        TRY_ALLOC(vec_push(&chains->completed, CHAIN_USER));
        TRY(add_recorded(chains, callers, SIZE_MAX));
    }
    chain.words =
        (struct span){.at = (const char *)chains->completed.at, .len = chains->completed.len * sizeof(uint64_t)};
    chain.is_known_cut = unwinds && chains->unwound.end == UNWIND_COPY_ENDS;
    return find_chain(perf, sample, process, chain, result);
}

void perf_chains_free(struct perf_chains *chains)
{
    set_free(&chains->known);
    vec_free(&chains->completed);
    vec_free(&chains->places);
    vec_free(&chains->locations);
    vec_free(&chains->unwound.ips);
}
