/* A program's errors and leaks, each at the line to fix. */
#pragma once

#include "model/defect_kinds.h"
#include "query/query.h"

enum {
    PART_RECORDS = 1 << 5,
    PART_LEAK_TREE = 1 << 8,
    PART_STACK_TEXT = LOCAL_PART(0),
    PART_PROCESSES = LOCAL_PART(1),
};

DERIVED_TABLE(record, 1, NULL, id, rank, kind, message, function, file, line, object, pid, records, occurrences, bytes,
              blocks, leak, stack, stacks);
/* Only the records that are not Memcheck's, or that hold indirect bytes, have a row here. Those bytes are
 * `rowless_bytes` too if no row of Leak_IndirectlyLost has them, as in older XML. */
DERIVED_TABLE(record_detail, 2, "id", id, tool, indirect_bytes, rowless_bytes);
DERIVED_TABLE(process, 1, NULL, id, pid, command, errors, contexts, in_use, allocs, frees, allocated, definite,
              indirect, possible, reachable);

#define RECORDS "(SELECT * FROM record LEFT JOIN record_detail USING (run, id))"

extern const struct family defects_family;
extern const struct view memcheck_view;

/* What stands for the function of a record that has no frame. */
#define NO_STACK "[no stack]"

pk_error *derive_records(const struct deriving *deriving);
pk_error *derive_leak_tree(const struct deriving *deriving);

void defects_find_gaps(struct builder *builder);

/* The text of a node's attribute, or 0. */
text_id node_attribute(const struct facts *facts, uint32_t node, enum attribute_key key);

/* The tool of a record or a process. */
enum tool node_tool(const struct facts *facts, uint32_t node);

/* NOT_A_LEAK for an error. */
enum leak_kind record_leak(const struct facts *facts, uint32_t node);

/* How many distinct errors a process counts, of which its file has no record. */
int64_t process_unrecorded(const struct facts *facts, uint32_t node);

/* The processes by PID and command, to find the one that another is a forked copy of. */
struct program {
    uint32_t pid;
    text_id command;
    uint32_t node;
};

typedef SET(struct program, 2) program_set;

bool programs_collect(const struct facts *facts, program_set *programs);

/* The node of a process's parent, if that is there and ran the same command; otherwise 0. */
uint32_t forked_from(const struct facts *facts, const program_set *programs, uint32_t node);

pk_error *memcheck_head(struct query *query);
gap_test defects_gap_matters;
pk_error *memcheck_lay_out(struct query *query);

pk_error *defects_add_to_page(struct page *page, pk_profile *profile);
