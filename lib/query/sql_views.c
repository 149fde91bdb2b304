#include "query/sql_views.h"

#include "query/columns.h"

/* clang-format off */
static const struct sql_view runs_view = {
    .name = "runs",
    .select = "SELECT id, label, time, view, inputs, CASE WHEN complete THEN 'yes' ELSE 'no' END complete, writer "
              "FROM run"};
static const struct sql_view tags_view = {
    .name = "tags",
    .select = "SELECT run, " TEXT_OF("key") " key, " TEXT_OF("value") " value FROM run_tag q"};
/* clang-format on */

/* Where the views go. */
struct definer {
    sqlite3 *db;
    bool lasting;
    const char *runs; /* the ids of the only runs that they show, with commas between; or NULL */
};

void sql_add_select(struct text *sql, const struct view *view, const struct grouping *grouping, const char *columns)
{
    AUTO(text_free) struct text inner = {0};
    text_put(sql, "SELECT run, id");
    for (struct span rest = span_of(columns), name; (name = take_listed(&rest)).len;) {
        const struct column *column = view_column(view, name);
        text_printf(&inner, ", %s AS \"%s\"", column->sql ? column->sql : "NULL", column->name);
        if (column->otherwise)
            text_printf(sql, ", ifnull(" TEXT_OF("\"%s\"") ", '%s') AS \"%s\"", column->name, column->otherwise,
                        column->name);
        else if (column->unit == UNIT_TEXT)
            text_printf(sql, ", " TEXT_OF("\"%s\"") " AS \"%s\"", column->name, column->name);
        else
            text_printf(sql, ", \"%s\"", column->name);
    }
    text_printf(sql, " FROM (SELECT r.run AS run, r.id AS id%s FROM ", text_string(&inner));
    view_add_from(sql, view, grouping);
    text_put(sql, ") q");
    sql->failed |= inner.failed;
}

/* All of a grouping's columns but those that are private, that C works out, or that need what an import leaves out. */
static void add_public_select(struct text *sql, struct view_choice choice)
{
    AUTO(text_free) struct text names = {0};
    const struct view *view = choice.view;
    const struct grouping *grouping = choice.grouping;
    const char *lists[] = {grouping->shown, grouping->extra ? grouping->extra : ""};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (struct span rest = span_of(lists[i]), name; (name = take_listed(&rest)).len;) {
            const struct column *column = view_column(view, name);
            bool is_stored = !view->column_parts || !(view->column_parts(name) & ~choice.family->stored_parts);
            if (column->sql && is_stored && !(column->flags & COLUMN_PRIVATE) && !span_is(name, "id"))
                text_printf(&names, "%s ", column->name);
        }
    sql_add_select(sql, view, choice.grouping, text_string(&names));
    sql->failed |= names.failed;
}

/* Views that share a part have the total of the first. */
static void add_totals_select(struct text *sql, const struct catalog *catalog)
{
    unsigned named = 0;
    text_put(sql, "SELECT run, CASE part");
    FOR_FAMILIES (family, catalog)
        FOR_VIEWS (view, family) {
            if (view->part & family->stored_parts & ~named)
                text_printf(sql, " WHEN %u THEN '%s'", view->part, view->name);
            named |= view->part;
        }
    text_put(sql, " END view, " PER_UNIT("q.total") " total, " TEXT_OF("unit") " unit FROM basis q");
}

static pk_error *create(const struct definer *definer, const char *name, const char *select)
{
    sqlite3 *db = definer->db;
    int64_t is_current = 0;
    if (definer->runs)
        return db_run(db, "CREATE TEMP VIEW %s AS SELECT * FROM (%s) WHERE %s IN (%s)", name, select,
                      select == runs_view.select ? "id" : "run", definer->runs);
    if (!definer->lasting)
        return db_run(db, "CREATE TEMP VIEW %s AS %s", name, select);
    /* Leaving the schema alone spares every other connection from reading it again. */
    TRY(db_value(db, &is_current, "SELECT count(*) FROM sqlite_master WHERE sql = 'CREATE VIEW %q AS %q'", name,
                 select));
    return is_current ? NULL : db_run(db, "DROP VIEW IF EXISTS %s; CREATE VIEW %s AS %s", name, name, select);
}

/* Leaves the text empty for its next use. */
static pk_error *create_from_text(const struct definer *definer, const char *name, struct text *select)
{
    const char *sql = text_string(select);
    TRY_ALLOC(!select->failed);
    select->len = 0;
    return create(definer, name, sql);
}

static pk_error *create_for_family(const struct family *family, const struct definer *definer)
{
    AUTO(text_free) struct text select = {0};
    for (const struct sql_view *own = family->sql_views; own && own->name; own++)
        TRY(create(definer, own->name, own->select));
    FOR_VIEWS (view, family)
        for (const struct grouping *grouping = view->groupings; grouping < view->groupings + view->grouping_count;
             grouping++)
            if (grouping->sql_view) {
                add_public_select(&select, (struct view_choice){.family = family, .view = view, .grouping = grouping});
                TRY(create_from_text(definer, grouping->sql_view, &select));
            }
    return NULL;
}

static pk_error *create_all(const struct catalog *catalog, const struct definer *definer)
{
    AUTO(text_free) struct text select = {0};
    TRY(create(definer, runs_view.name, runs_view.select));
    TRY(create(definer, tags_view.name, tags_view.select));
    add_totals_select(&select, catalog);
    TRY(create_from_text(definer, "totals", &select));
    FOR_FAMILIES (family, catalog)
        TRY(create_for_family(family, definer));
    return NULL;
}

pk_error *sql_views_store(const struct catalog *catalog, sqlite3 *db)
{
    return create_all(catalog, &(struct definer){.db = db, .lasting = true});
}

pk_error *sql_views_define(const struct catalog *catalog, sqlite3 *db, const char *runs)
{
    TRY(create_all(catalog, &(struct definer){.db = db, .runs = runs}));
    return db_run(db, "PRAGMA query_only = ON");
}

unsigned sql_view_contents(const struct catalog *catalog, const char *name)
{
    FOR_FAMILIES (family, catalog) {
        for (const struct sql_view *own = family->sql_views; own && own->name; own++)
            if (strcmp(own->name, name) == 0)
                return family->contents;
        FOR_VIEWS (view, family)
            for (const struct grouping *grouping = view->groupings; grouping < view->groupings + view->grouping_count;
                 grouping++)
                if (grouping->sql_view && strcmp(grouping->sql_view, name) == 0)
        return view->requires.contents ? view->requires.contents : family->contents;
    }
    return strcmp(name, "totals") == 0 ? CONTENT_ANY : 0;
}
