#include "formats/perf/processes.h"

uint32_t perf_process_of(struct perf_processes *all, uint32_t pid)
{
    return set_add(&all->processes, &(struct perf_process){.pid = pid});
}

uint32_t perf_thread_of(struct perf_processes *all, uint32_t pid, uint32_t tid)
{
    struct perf_thread thread = {.pid = pid, .tid = tid};
    uint32_t id = set_find(&all->threads, &thread);
    if (id)
        return id;
    thread.process = perf_process_of(all, pid);
    return thread.process ? set_add(&all->threads, &thread) : 0;
}

/* The position of a process's first mapping that ends after the address. */
static size_t first_ending_after(const struct perf_processes *all, const id_vec *mappings, uint64_t address)
{
    size_t low = 0, high = mappings->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->mappings.at[mappings->at[middle]].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct mapping *perf_process_find(const struct perf_processes *all, uint32_t process, uint64_t address)
{
    const id_vec *mappings = &all->processes.at[process].mappings;
    size_t position = first_ending_after(all, mappings, address);
    const struct mapping *mapping = position < mappings->len ? &all->mappings.at[mappings->at[position]] : NULL;
    return mapping && mapping->start <= address ? mapping : NULL;
}

/* Puts `count` ids in the place of a process's mappings from `first` to just before `last`. */
static pk_error *replace_mappings(struct perf_processes *all, struct perf_process *process, size_t first, size_t last,
                                  const uint32_t *ids, size_t count)
{
    id_vec *mappings = &process->mappings;
    size_t len = mappings->len - (last - first) + count;
    all->mappings_in_use = all->mappings_in_use - mappings->len + len;
    if (len > LIMIT_PROCESS_MAPPINGS || all->mappings_in_use > LIMIT_MAPPINGS)
        return errorf(PK_ERROR_INPUT,
                      "over the limit of %d mappings in a process, or %d in all; record fewer processes, or for less "
                      "time",
                      LIMIT_PROCESS_MAPPINGS, LIMIT_MAPPINGS);
    TRY_ALLOC(vec_reserve(mappings, len + 1));
    memmove(mappings->at + first + count, mappings->at + last, (mappings->len - last) * sizeof *ids);
    if (count)
        memcpy(mappings->at + first, ids, count * sizeof *ids);
    mappings->len = len;
    return NULL;
}

pk_error *perf_process_map(struct perf_processes *all, uint32_t pid, struct mapping mapping)
{
    uint32_t id = perf_process_of(all, pid);
    TRY_ALLOC(id);
    if (mapping.start >= mapping.end)
        return NULL;
    struct perf_process *process = &all->processes.at[id];
    const id_vec *mappings = &process->mappings;
    size_t first = first_ending_after(all, mappings, mapping.start), last = first;
    while (last < mappings->len && all->mappings.at[mappings->at[last]].start < mapping.end)
        last++;

    struct mapping before = first < last ? all->mappings.at[mappings->at[first]] : mapping;
    struct mapping after = first < last ? all->mappings.at[mappings->at[last - 1]] : mapping;
    before.end = mapping.start;
    after.start = mapping.end;
    const struct mapping parts[] = {before, mapping, after};
    uint32_t ids[COUNT_OF(parts)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].start < parts[i].end) {
            ids[count] = set_add(&all->mappings, &parts[i]);
            TRY_ALLOC(ids[count++]);
        }
    process->state = ++all->states;
    return replace_mappings(all, process, first, last, ids, count);
}

pk_error *perf_process_inherit(struct perf_processes *all, uint32_t pid, uint32_t parent_pid)
{
    uint32_t child_id = perf_process_of(all, pid), parent_id = perf_process_of(all, parent_pid);
    TRY_ALLOC(child_id && parent_id);
    struct perf_process *child = &all->processes.at[child_id];
    const struct perf_process *parent = &all->processes.at[parent_id];
    if (child->state == parent->state)
        return NULL;
    child->state = parent->state;
    return replace_mappings(all, child, 0, child->mappings.len, parent->mappings.at, parent->mappings.len);
}

pk_error *perf_process_clear(struct perf_processes *all, uint32_t pid)
{
    uint32_t id = perf_process_of(all, pid);
    TRY_ALLOC(id);
    struct perf_process *process = &all->processes.at[id];
    all->mappings_in_use -= process->mappings.len;
    vec_free(&process->mappings);
    process->state = 0;
    return NULL;
}

void perf_processes_free(struct perf_processes *all)
{
    for (size_t id = 0; id < all->processes.len; id++)
        vec_free(&all->processes.at[id].mappings);
    set_free(&all->processes);
    set_free(&all->threads);
    set_free(&all->mappings);
}
