#include "views/sql_views.h"

#include "views/refine.h"
#include "views/view.h"

#define TEXT_OF(column) "(SELECT text FROM string WHERE string.run = q.run AND string.id = q." column ")"
#define PER_UNIT(amount) "CASE q.scale WHEN 1 THEN " amount " ELSE " amount " * 1.0 / q.scale END"

/* clang-format off */
static const char *const own_views[][2] = {
    {"runs", "SELECT id, label, time, view, inputs, CASE WHEN complete THEN 'yes' ELSE 'no' END complete, writer FROM run"},
    {"totals", "SELECT run, CASE part WHEN 1 THEN 'flat' WHEN 2 THEN 'phases' WHEN 4 THEN 'passes' WHEN 8 THEN 'tasks' "
               "WHEN 16 THEN 'build' WHEN 32 THEN 'memcheck' WHEN 64 THEN 'size' END view, " PER_UNIT("q.total") " total, "
               TEXT_OF("unit") " unit FROM basis q"},
    {"costs", "SELECT run, id, " TEXT_OF("name") " name, " TEXT_OF("metric") " metric, " TEXT_OF("unit") " unit, "
              PER_UNIT("q.self") " self, " PER_UNIT("q.inclusive") " inclusive FROM function_cost q"},
};
/* clang-format on */

static void add_select(struct text *sql, const struct view *view, const struct grouping *grouping)
{
    AUTO(text_free) struct text names = {0};
    AUTO(text_free) struct text inner = {0};
    text_printf(&names, "%s %s", grouping->shown, grouping->extra ? grouping->extra : "");
    text_put(sql, "SELECT run, id");
    for (struct span rest = text_span(&names), name; (name = take_listed(&rest)).len;) {
        const struct column *column = view_column(view, name);
        if (!column->sql || (column->flags & COLUMN_PRIVATE) || span_among(name, "id times_ms stack stacks"))
            continue;
        text_printf(&inner, ", %s AS \"%s\"", column->sql, column->name);
        if (column->unit == UNIT_TEXT)
            text_printf(sql, ", " TEXT_OF("\"%s\"") " AS \"%s\"", column->name, column->name);
        else
            text_printf(sql, ", \"%s\"", column->name);
    }
    text_printf(sql, " FROM (SELECT r.run AS run, r.id AS id%s FROM %s) q", text_string(&inner), grouping->from);
    sql->failed |= names.failed || inner.failed;
}

static pk_error *create(sqlite3 *db, bool lasting, const char *name, const char *select)
{
    int64_t is_current = 0;
    if (!lasting)
        return db_run(db, "CREATE TEMP VIEW %s AS %s", name, select);
    /* Leaving the schema alone spares every other connection from reading it again. */
    TRY(db_value(db, &is_current, "SELECT count(*) FROM sqlite_master WHERE sql = 'CREATE VIEW %q AS %q'", name,
                 select));
    return is_current ? NULL : db_run(db, "DROP VIEW IF EXISTS %s; CREATE VIEW %s AS %s", name, name, select);
}

static pk_error *create_all(sqlite3 *db, bool lasting)
{
    for (size_t i = 0; i < COUNT_OF(own_views); i++)
        TRY(create(db, lasting, own_views[i][0], own_views[i][1]));
    for (size_t i = 0; i < VIEWS; i++)
        for (const struct grouping *grouping = views[i]->groupings;
             grouping < views[i]->groupings + views[i]->grouping_count; grouping++) {
            AUTO(text_free) struct text select = {0};
            if (!grouping->sql_view)
                continue;
            add_select(&select, views[i], grouping);
            const char *sql = text_string(&select);
            NEED(!select.failed);
            TRY(create(db, lasting, grouping->sql_view, sql));
        }
    return NULL;
}

pk_error *sql_views_store(sqlite3 *db)
{
    return create_all(db, true);
}

pk_error *sql_views_define(sqlite3 *db)
{
    TRY(create_all(db, false));
    return db_run(db, "PRAGMA query_only = ON");
}
