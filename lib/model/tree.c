#include "model/tree.h"

#include <assert.h>

uint32_t tree_branch(const struct deriving *deriving, tree *branches, struct branch key)
{
    uint32_t id = set_add(branches, &key);
    builder_allocated(deriving->builder, id != 0);
    return id;
}

struct child {
    uint32_t parent, id;
    bool last;
    int64_t total;
    const char *name;
};

/* The children of one parent come together, and the one to write first comes last. */
static int by_parent(const void *a, const void *b)
{
    const struct child *left = a, *right = b;
    if (left->parent != right->parent)
        return ORDER(left->parent, right->parent);
    if (left->last != right->last)
        return left->last ? -1 : 1;
    return left->total != right->total ? ORDER(left->total, right->total) : strcmp(right->name, left->name);
}

struct visit {
    uint32_t id, parent_row, depth;
    text_id parent_path;
};

struct writer {
    const struct deriving *deriving;
    tree *branches;
    text_id other;
    VEC(struct child) children;
    id_vec first_child; /* by branch */
    VEC(struct visit) waiting;
    struct text path;
};

static void add_up_children(const struct writer *writer)
{
    const struct deriving *deriving = writer->deriving;
    tree *branches = writer->branches;
    size_t count = branches->len;
    for (uint32_t id = 1; id < count; id++) {
        struct branch *branch = &branches->at[id];
        if (branches->at[branch->parent].elided)
            branch->parent = branches->at[branch->parent].parent;
        if (!branch->elided)
            builder_fits(deriving->builder, amount_add(&branches->at[branch->parent].in_children, branch->total));
    }
    for (uint32_t id = 1; writer->other && id < count; id++) {
        int64_t rest = branches->at[id].total - branches->at[id].in_children;
        if (!branches->at[id].in_children || rest <= 0)
            continue;
        branches->at[id].in_children += rest;
        text_id name = builder_string(deriving->builder, "[other]");
        tree_branch(
            deriving, branches,
            (struct branch){.parent = id, .kind = writer->other, .name = name, .count = UNKNOWN, .total = rest});
    }
}

static pk_error *order_children(struct writer *writer)
{
    const tree *branches = writer->branches;
    FOR_IDS (id, *branches) {
        const struct branch *branch = &branches->at[id];
        struct child child = {.parent = branch->parent,
                              .id = id,
                              .last = branch->kind == writer->other,
                              .total = branch->total,
                              .name = facts_text(writer->deriving->facts, branch->name).at};
        TRY_ALLOC(branch->elided || vec_push(&writer->children, child));
    }
    array_sort(writer->children.at, writer->children.len, sizeof(struct child), by_parent);
    TRY_ALLOC(vec_extend(&writer->first_child, branches->len));
    assert(writer->first_child.at);
    for (size_t i = writer->children.len; i--;)
        writer->first_child.at[writer->children.at[i].parent] = (uint32_t)i;
    return NULL;
}

static void queue_children(struct writer *writer, uint32_t parent, struct visit visit)
{
    for (size_t i = writer->first_child.at[parent]; i < writer->children.len && writer->children.at[i].parent == parent;
         i++) {
        visit.id = writer->children.at[i].id;
        builder_allocated(writer->deriving->builder, vec_push(&writer->waiting, visit));
    }
}

static text_id path_of(struct writer *writer, struct visit visit)
{
    const struct facts *facts = writer->deriving->facts;
    if (!writer->other)
        return 0;
    text_add(&writer->path, facts_text(facts, visit.parent_path));
    text_separate(&writer->path, " > ");
    text_add(&writer->path, facts_text(facts, writer->branches->at[visit.id].name));
    return derived_text(writer->deriving, &writer->path);
}

static pk_error *write_rows(struct writer *writer, unsigned part)
{
    add_up_children(writer);
    TRY(order_children(writer));
    struct inserter rows = INSERTER(writer->deriving, branch);
    queue_children(writer, 0, (struct visit){0});
    for (uint32_t row = 1; writer->waiting.len; row++) {
        struct visit visit = writer->waiting.at[--writer->waiting.len];
        const struct branch *branch = &writer->branches->at[visit.id];
        text_id path = path_of(writer, visit);
        INSERT(&rows, branch, .part = part, .id = row, .parent = or_null(visit.parent_row), .depth = visit.depth,
               .kind = branch->kind, .item = branch->item, .name = branch->name, .path = or_null(path),
               .count = branch->count, .total = branch->total,
               .self = amount_max(branch->total - branch->in_children, 0));
        queue_children(writer, visit.id,
                       (struct visit){.id = 0, .parent_row = row, .depth = visit.depth + 1, .parent_path = path});
    }
    return inserter_finish(&rows);
}

pk_error *tree_write(const struct deriving *deriving, tree *branches, unsigned part, text_id other, int64_t *whole)
{
    struct writer writer = {.deriving = deriving, .branches = branches, .other = other};
    pk_error *error = write_rows(&writer, part);
    *whole = branches->at[0].in_children;
    vec_free(&writer.children);
    vec_free(&writer.first_child);
    vec_free(&writer.waiting);
    text_free(&writer.path);
    return error;
}
