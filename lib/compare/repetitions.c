#include "compare/repetitions.h"

/* Each word by its last part, since a program and its files may lie anywhere. */
static text_id add_without_directories(struct strings *texts, struct span subject)
{
    AUTO(text_free) struct text words = {0};
    for (struct span word; (word = span_word(&subject)).len;) {
        text_separate(&words, " ");
        text_add(&words, span_base_name(word));
    }
    return words.failed ? 0 : strings_add(texts, text_span(&words));
}

/* Empty if the input names none. A command loses the directory of its program, and keeps those of its arguments. */
static struct span subject_of(const struct facts *facts, const struct input *input, enum subject_kind kind)
{
    struct span subject = span_trim(facts_text(facts, input->subject)), rest = subject;
    if (kind == SUBJECT_ITSELF)
        return span_base_name(facts_text(facts, input->path));
    return kind == SUBJECT_SOURCE || !subject.len
               ? subject
               : span_between(span_base_name(span_word(&rest)).at, span_end(subject));
}

/* That of an earlier profile with which this one shares a subject, or else a new one. A profile that names no
 * subject is taken for the first work. */
static pk_error *find_work(struct repetitions *side, const struct facts *facts, struct repetition_rule rule,
                           uint32_t *work)
{
    AUTO(vec_free) id_vec subjects = {0};
    FOR_IDS (id, facts->inputs) {
        const struct input *input = &facts->inputs.at[id];
        side->inputs += (input->contents & rule.contents) != 0;
        struct span subject = subject_of(facts, input, rule.subjects);
        if ((input->contents & rule.contents) && subject.len)
            TRY_ALLOC(vec_push(&subjects, strings_add(&side->texts, subject)) && subjects.at[subjects.len - 1]);
    }
    *work = (uint32_t)side->works.len;
    for (size_t i = 0; i < subjects.len; i++) {
        uint32_t known = set_find(&side->subjects, &(struct subject){.text = subjects.at[i]});
        *work = known ? side->subjects.at[known].work : *work;
    }
    *work = !subjects.len || !side->subjects.len ? 0 : *work;
    for (size_t i = 0; i < subjects.len; i++)
        TRY_ALLOC(set_add(&side->subjects, (&(struct subject){.text = subjects.at[i], .work = *work})));
    if (*work < side->works.len)
        return NULL;
    text_id path = strings_add(&side->texts, facts_text(facts, facts_first_input(facts, rule.contents)->path));
    TRY_ALLOC(path && vec_push(&side->works, (struct work){.path = path}));
    return NULL;
}

/* A PID comes back, as in containers. So a piece that was seen before belongs to a later run of that process. */
static pk_error *find_process_run(struct repetitions *side, uint32_t work, const struct input *input,
                                  size_t *repetition)
{
    struct piece piece = {
        .work = work, .pid = input->pid, .piece = {(uint32_t)(input->piece >> 32), (uint32_t)input->piece}};
    uint32_t id = set_add(&side->pieces, &piece);
    TRY_ALLOC(id && side->pieces.at);
    struct process_run run = {.work = work,
                              .pid = input->pid,
                              .occurrence = side->pieces.at[id].seen++,
                              .repetition = side->works.at[work].runs};
    struct process_run parent = {.work = work, .pid = input->parent_pid, .occurrence = run.occurrence};
    if ((id = set_find(&side->processes, &parent)))
        run.repetition = side->processes.at[id].repetition;
    TRY_ALLOC((id = set_add(&side->processes, &run)) && side->processes.at);
    *repetition = side->processes.at[id].repetition;
    return NULL;
}

pk_error *repetitions_add(struct repetitions *side, const struct facts *facts, struct repetition_rule rule)
{
    uint32_t work;
    size_t earlier_inputs = side->inputs;
    TRY(find_work(side, facts, rule, &work));
    const struct input *input = facts_first_input(facts, rule.contents);
    size_t repetition = side->works.at[work].runs;
    if (input->pid && side->inputs == earlier_inputs + 1)
        TRY(find_process_run(side, work, input, &repetition));
    side->works.at[work].runs += repetition == side->works.at[work].runs;
    side->count = repetition < side->count ? side->count : repetition + 1;
    TRY_ALLOC(vec_push(&side->given, (struct placement){.work = work, .repetition = (uint32_t)repetition}));
    return NULL;
}

size_t repetitions_subjects(const struct repetitions *side)
{
    return side->subjects.len ? side->subjects.len - 1 : 0;
}

struct span repetitions_first_subject(const struct repetitions *side)
{
    return strings_get(&side->texts, side->subjects.len ? side->subjects.at[1].text : 0);
}

pk_error *repetitions_shared(const struct repetitions *side, const struct repetitions *other, size_t *shared)
{
    AUTO(strings_free) struct strings names = {0};
    FOR_IDS (id, other->subjects)
        TRY_ALLOC(add_without_directories(&names, strings_get(&other->texts, other->subjects.at[id].text)));
    size_t of_other = names.texts.len;
    *shared = 0;
    FOR_IDS (id, side->subjects) {
        text_id name = add_without_directories(&names, strings_get(&side->texts, side->subjects.at[id].text));
        TRY_ALLOC(name);
        *shared += name < of_other;
    }
    return NULL;
}

/* A program may gain or lose a source file. But a command that one side lacks may be a lost repetition with an argument
 * of its own, and the sum of the rest would pass for a gain. */
pk_error *repetitions_can_add(const struct repetitions *side, const struct repetitions *other,
                              enum subject_kind subjects, bool *can)
{
    size_t shared = 0, own = repetitions_subjects(side);
    *can = true;
    if (side->works.len < 2)
        return NULL;
    TRY(repetitions_shared(side, other, &shared));
    *can = subjects == SUBJECT_COMMAND ? shared == own && own == repetitions_subjects(other) : 2 * shared > own;
    for (size_t i = 1; i < side->works.len; i++)
        *can &= side->works.at[i].runs == side->works.at[0].runs;
    return NULL;
}

pk_error *repetitions_separate(struct repetitions *side)
{
    AUTO(vec_free) id_vec first = {0}; /* by work */
    side->count = 0;
    for (size_t i = 0; i < side->works.len; side->count += side->works.at[i++].runs)
        TRY_ALLOC(vec_push(&first, (uint32_t)side->count));
    for (size_t i = 0; first.at && i < side->given.len; i++)
        side->given.at[i].repetition += first.at[side->given.at[i].work];
    return NULL;
}

void repetitions_free(struct repetitions *side)
{
    strings_free(&side->texts);
    vec_free(&side->works);
    vec_free(&side->given);
    set_free(&side->subjects);
    set_free(&side->pieces);
    set_free(&side->processes);
}
