/* Repetitions are the same work, done again. A side of a comparison is given as files, directories and stored runs, and
 * each is a repetition unless it shows itself to be a piece of one: a thread of a run that another file has too, or
 * other work, such as another source file. Pieces are added up. */
#pragma once

#include "query/view.h"

/* One thing that was measured, perhaps several times. */
struct work {
    uint32_t runs;
    text_id path; /* of its first input */
};

/* A subject that a side has, and the work that it belongs to. A directory's subjects are all of one work. */
struct subject {
    text_id text;
    uint32_t work;
};

/* How often a piece of a process has been seen; and which repetition each run of that process is. */
struct piece {
    uint32_t work, pid, piece[2];
    uint32_t seen;
};

struct process_run {
    uint32_t work, pid, occurrence;
    uint32_t repetition;
};

/* Where a profile belongs. */
struct placement {
    uint32_t work, repetition;
};

/* A zeroed one is empty. */
struct repetitions {
    struct strings texts;
    VEC(struct work) works;
    SET(struct subject, 1) subjects;
    SET(struct piece, 4) pieces;
    SET(struct process_run, 3) processes;
    VEC(struct placement) given; /* by profile; there are more than repetitions if some are added up */
    size_t count;                /* of the repetitions */
    size_t inputs;               /* in all of them */
};

struct repetition_rule {
    unsigned contents;
    enum subject_kind subjects;
};

/* Takes the next profile of a side. */
pk_error *repetitions_add(struct repetitions *side, const struct facts *facts, struct repetition_rule rule);

/* After the last profile: whether a side's different work makes whole repetitions of what the other side did. */
pk_error *repetitions_can_add(const struct repetitions *side, const struct repetitions *other,
                              enum subject_kind subjects, bool *can);

/* Makes each run of each work a repetition of its own. The pieces of a process stay together. */
pk_error *repetitions_separate(struct repetitions *side);

/* How many of one side's subjects the other has too, wherever their files lie. */
pk_error *repetitions_shared(const struct repetitions *side, const struct repetitions *other, size_t *shared);

/* How many subjects a side has, and the first. */
size_t repetitions_subjects(const struct repetitions *side);
struct span repetitions_first_subject(const struct repetitions *side);

void repetitions_free(struct repetitions *side);
