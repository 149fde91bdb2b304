/* From facts to derived tables. All that needs an algorithm is done by a family in C: folding, cycles, inclusive and
 * self cost, percentiles. Views then select and add up in SQL.
 *
 * A family derives in parts, so that a view pays only for what it reads. A part is a bit. One that has a basis is
 * stored under that number, which therefore never changes and is no other family's. The bits of LOCAL_PARTS are never
 * stored, and each family may use them for the parts that add to another. */
#pragma once

#include "base/options.h"
#include "model/builder.h"
#include "model/db.h"

enum { LOCAL_PARTS = 0xFF << 9 };
#define LOCAL_PART(number) (1 << (9 + (number)))

struct deriving {
    struct builder *builder; /* for the facts, and to intern the text that is made here */
    const struct facts *facts;
    const pk_options *options;
    unsigned parts;
    sqlite3 *db;
    int64_t run;
};

/* One step of a family's. It runs if any of its parts is wanted, and an input has any of its contents. */
struct derivation {
    unsigned parts;
    pk_error *(*write)(const struct deriving *deriving);
    unsigned contents;     /* if not the family's */
    bool follows_grouping; /* what it writes depends on --by */
};

/* A derived table is private. Its values are integers, unless it says otherwise: a time is in nanoseconds, and a name,
 * a path or a word is the id of a string, which keeps long text out of SQLite's sorter. Its first column is `run`,
 * which is not listed. */
struct derived_table {
    const char *name, *columns;
    int since;         /* the store format that brought it; after a release, its columns never change */
    const char *index; /* the columns by which SQL finds one of a run's rows, or NULL */
};

/* Defines NAME_derived, and struct NAME_row with a member for each column. */
#define DERIVED_TABLE(table, since_format, indexed, ...)                                                               \
    struct table##_row {                                                                                               \
        int64_t __VA_ARGS__;                                                                                           \
    };                                                                                                                 \
    __attribute__((unused)) static const struct derived_table table##_derived = {                                      \
        .name = #table, .columns = #__VA_ARGS__, .since = (since_format), .index = (indexed)}

/* clang-format off */
#define INSERTER(deriving, name_)                                                                                      \
    {.db = (deriving)->db, .run = (deriving)->run, .table = name_##_derived.name, .columns = name_##_derived.columns}
/* clang-format on */

/* INSERT(&rows, task, .id = id, ...). UNKNOWN becomes NULL, and a column that is not named 0. */
#define INSERT(inserter, table, ...)                                                                                   \
    inserter_add(inserter, &(struct table##_row){__VA_ARGS__}, sizeof(struct table##_row) / sizeof(int64_t))

/* `schema` is "main" or "temp". */
pk_error *derived_table_create(sqlite3 *db, const char *schema, const struct derived_table *table);

/* For a part: its whole, the amounts to one unit, and the resolution of the input. */
struct basis {
    int64_t total, scale;
    text_id unit, metric;
    int64_t tick;
};

DERIVED_TABLE(basis, 1, NULL, part, total, scale, unit, metric, tick);

/* Trees, parents first; see tree.h. */
DERIVED_TABLE(branch, 1, NULL, part, id, parent, depth, kind, item, name, path, count, total, self);

/* Those that any family may write to. The list ends with NULL. */
extern const struct derived_table *const core_derived_tables[];

pk_error *write_basis(const struct deriving *deriving, unsigned part, struct basis basis);

/* The basis of a part that counts things, and of one that is measured in time, with `unit` as "ms" or "seconds". */
struct basis count_basis(int64_t total, text_id unit);
struct basis time_basis(const struct deriving *deriving, unsigned contents, int64_t total, const char *unit);

/* Interns text of any length, and empties it for its next use. */
text_id derived_text(const struct deriving *deriving, struct text *text);
