/* What the reports of one log add up to. They are held until its end, since a later leak check repeats an earlier. */
#pragma once

#include "formats/defects/record.h"

struct checked_process {
    uint32_t pid; /* 0 for UBSan's reports, which give none */
    enum tool tool;
    uint32_t errors;      /* reports of the kind that ends a process by default */
    uint32_t leak_checks; /* that it has begun */
    bool stopped, warned_of_threads;
    int64_t unlisted_bytes, unlisted_blocks; /* that its last leak summary counts beyond the records */
    uint32_t node;
};

/* A defect in one process. It is known by its kind and its first stack. */
struct finding {
    uint32_t process;
    text_id kind;
    uint32_t stack[2];
    uint32_t leak_check; /* the one that its figures are from */
    struct defect defect;
};

struct findings {
    SET(struct checked_process, 1) processes;
    SET(struct finding, 4) set;
    stack_list stacks;
};

/* The process's id, or 0 if memory ran out. */
uint32_t findings_process(struct findings *findings, struct builder *builder, uint32_t pid, enum tool tool);

/* `defect` gives the kind, the tool, and a leak's figures. */
void findings_add(struct findings *findings, struct builder *builder, uint32_t process, const struct draft *draft,
                  struct defect defect);

/* Hands the processes and their defects to the builder. */
void findings_finish(struct findings *findings, struct builder *builder, uint32_t input);

void findings_free(struct findings *findings);
