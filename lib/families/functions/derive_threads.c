/* The tables of a profile's threads: what each cost, in each dump of a run or at each stack. */
#include "families/functions/tables.h"

/* A run may be written in several files, so threads are told apart by their ids and names, not by their inputs. */
struct thread_sum {
    uint32_t pid, tid;
    text_id name, process;
    int64_t self, samples;
};

struct thread_sums {
    const struct deriving *deriving;
    SET(struct thread_sum, 4) sums;
    uint32_t *sum_of; /* by thread */
};

static int64_t known_id(uint32_t id)
{
    return id == NO_THREAD_ID ? UNKNOWN : id;
}

/* "thread 2" for one that has only a number. */
static text_id name_or_number(const struct deriving *deriving, text_id name, const char *noun, uint32_t id)
{
    AUTO(text_free) struct text text = {0};
    if (name)
        return name;
    if (id == NO_THREAD_ID)
        text_printf(&text, "[any %s]", noun);
    else
        text_printf(&text, "%s %u", noun, id);
    return derived_text(deriving, &text);
}

static pk_error *add_to_thread(struct thread_sums *threads, const struct measured_stacks *measured, uint32_t id,
                               int64_t self, int64_t samples)
{
    if (!threads->sum_of[id]) {
        const struct thread *thread = &measured->threads.at[id];
        struct thread_sum key = {.pid = thread->pid,
                                 .tid = thread->tid,
                                 .name = name_or_number(threads->deriving, thread->name, "thread", thread->tid),
                                 .process = name_or_number(threads->deriving, thread->process, "process", thread->pid)};
        TRY_ALLOC(threads->sum_of[id] = set_add(&threads->sums, &key));
    }
    struct thread_sum *sum = &threads->sums.at[threads->sum_of[id]];
    sum->self = amount_capped_sum(sum->self, self);
    sum->samples += amount_or_zero(samples);
    return NULL;
}

static text_id part_name(const struct deriving *deriving, const struct profile_part *part, const struct thread_sum *of,
                         bool names_thread)
{
    AUTO(text_free) struct text text = {0};
    text_printf(&text, "part %u", part->number ? part->number : 1);
    if (names_thread)
        text_printf(&text, ", %s", facts_text(deriving->facts, of->name).at);
    return derived_text(deriving, &text);
}

static pk_error *sum_parts(struct thread_sums *threads, struct solved *solved)
{
    struct call_details details = facts_call_details(solved->facts);
    struct measured_stacks measured = facts_measured_stacks(solved->facts);
    const int64_t *costs = event_amounts(&solved->event, details.part_costs, details.parts.len, &solved->arena);
    TRY_ALLOC(costs);
    FOR_IDS (id, details.parts)
        TRY(add_to_thread(threads, &measured, details.parts.at[id].thread, costs[id], UNKNOWN));
    struct inserter rows = INSERTER(threads->deriving, part_total);
    FOR_IDS (id, details.parts) {
        const struct profile_part *part = &details.parts.at[id];
        const struct thread_sum *thread = &threads->sums.at[threads->sum_of[part->thread]];
        bool names_thread = threads->sums.len > 2 && thread->tid != NO_THREAD_ID;
        INSERT(&rows, part_total, .id = id, .name = part_name(threads->deriving, part, thread, names_thread),
               .part = or_null(part->number), .thread = thread->name, .tid = known_id(thread->tid),
               .pid = known_id(thread->pid), .reason = or_null(part->trigger), .self = costs[id]);
    }
    return inserter_finish(&rows);
}

static pk_error *sum_stacks(struct thread_sums *threads, const struct solved *solved)
{
    for (size_t i = 0; i < solved->selection.costs.len; i++) {
        const struct stack_cost *cost = &solved->measured.costs.at[solved->selection.costs.at[i]];
        TRY(add_to_thread(threads, &solved->measured, cost->thread, cost->total, cost->samples));
    }
    return NULL;
}

static pk_error *write_stack_totals(const struct thread_sums *threads, const struct solved *solved)
{
    struct inserter rows = INSERTER(threads->deriving, stack_total);
    for (size_t i = 0; i < solved->selection.costs.len; i++) {
        const struct stack_cost *cost = &solved->measured.costs.at[solved->selection.costs.at[i]];
        INSERT(&rows, stack_total, .stack = cost->stack, .thread = threads->sum_of[cost->thread], .self = cost->total,
               .samples = cost->samples);
    }
    return inserter_finish(&rows);
}

static text_id frame_name(const struct solved *solved, uint32_t location)
{
    return solved->facts->items.at[solved->measured.locations.at[location].function].name;
}

static pk_error *write_stack_names(const struct deriving *deriving, const struct solved *solved)
{
    AUTO(db_finalize) sqlite3_stmt *insert = NULL;
    AUTO(text_free) struct text names = {0};
    pk_error *error = db_prepare(deriving->db, &insert, "INSERT INTO %s (run, %s) VALUES (%lld, ?, ?, ?, ?)",
                                 stack_names_derived.name, stack_names_derived.columns, (long long)deriving->run);
    for (uint32_t id = 1; !error && id < solved->measured.stacks.len; id++) {
        struct id_list frames = solved->measured.stacks.at[id].frames;
        names.len = 0;
        for (size_t i = frames.len; i--;) {
            text_char(&names, names.len ? ',' : '[');
            text_integer(&names, frame_name(solved, frames.at[i]));
        }
        text_char(&names, ']');
        TRY_ALLOC(!names.failed);
        sqlite3_bind_int64(insert, 1, id);
        sqlite3_bind_int64(insert, 2, (int64_t)frames.len);
        sqlite3_bind_int64(insert, 3, frame_name(solved, frames.at[0]));
        if (sqlite3_bind_text64(insert, 4, names.at, names.len, SQLITE_STATIC, SQLITE_UTF8) != SQLITE_OK)
            return db_error(deriving->db);
        db_next(insert, &error);
        sqlite3_reset(insert);
    }
    return error;
}

static pk_error *write_thread_totals(const struct thread_sums *threads, const struct solved *solved)
{
    struct inserter rows = INSERTER(threads->deriving, thread_total);
    FOR_IDS (id, threads->sums) {
        const struct thread_sum *sum = &threads->sums.at[id];
        INSERT(&rows, thread_total, .id = id, .thread = sum->name, .tid = known_id(sum->tid), .process = sum->process,
               .pid = known_id(sum->pid), .self = sum->self,
               .samples = solved_counts_samples(solved) ? sum->samples : UNKNOWN);
    }
    return inserter_finish(&rows);
}

static void thread_sums_free(struct thread_sums *threads)
{
    set_free(&threads->sums);
}

pk_error *write_threads(const struct deriving *deriving, struct solved *solved)
{
    AUTO(thread_sums_free) struct thread_sums threads = {.deriving = deriving};
    TRY_ALLOC(threads.sum_of = arena_array(&solved->arena, facts_measured_stacks(solved->facts).threads.len, uint32_t));
    TRY(solved->is_measured ? sum_stacks(&threads, solved) : sum_parts(&threads, solved));
    TRY(write_thread_totals(&threads, solved));
    if (!solved->is_measured || !(deriving->parts & PART_STACKS))
        return NULL;
    TRY(write_stack_totals(&threads, solved));
    return write_stack_names(deriving, solved);
}
