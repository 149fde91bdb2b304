/* Repetitions are the same work, done again. A side of a comparison is given as files, directories and stored runs, and
 * each is a repetition unless it shows itself to be a piece of one: a thread of a run that another file has too, or
 * other work, such as another source file. Pieces are added up. */
#pragma once

#include "model/facts.h"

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

/* A zeroed one is empty. */
struct repetitions {
    struct strings texts;
    VEC(struct work) works;
    SET(struct subject, 1) subjects;
    SET(struct piece, 4) pieces;
    SET(struct process_run, 3) processes;
    size_t count;  /* of the repetitions */
    size_t given;  /* of the profiles; more, if some were added up */
    size_t inputs; /* in all of them */
};

struct repetition_rule {
    unsigned contents;
    bool subjects_are_files;
    bool forced; /* different subjects are repetitions too */
};

/* Takes the next profile of a side, and says which repetition it is, or is a piece of. */
pk_error *repetitions_add(struct repetitions *side, const struct facts *facts, struct repetition_rule rule,
                          size_t *repetition);

/* After the last profile: refuses a side whose pieces do not make whole repetitions of what the other side did. */
pk_error *repetitions_check(const struct repetitions *side, const struct repetitions *other);

/* How many of one side's subjects the other has too, wherever their files lie. */
pk_error *repetitions_shared(const struct repetitions *side, const struct repetitions *other, size_t *shared);

/* How many subjects a side has, and the first. */
size_t repetitions_subjects(const struct repetitions *side);
struct span repetitions_first_subject(const struct repetitions *side);

void repetitions_free(struct repetitions *side);
