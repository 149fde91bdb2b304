/* Views, comparisons, and the tables they give. profkit.h has the rules for errors, ownership and threads. */
#ifndef PROFKIT_VIEW_H
#define PROFKIT_VIEW_H

#include "profkit/load.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Rows of typed cells. A table owns its data and never changes, so any number of threads may read it at once. */
typedef struct pk_table pk_table;

typedef enum pk_type { PK_UNKNOWN = 0, PK_INTEGER = 1, PK_REAL = 2, PK_TEXT = 3 } pk_type;

/* Gives the rows of a view, such as "flat"; NULL picks the natural one for the inputs. A profile with nothing for the
 * view is PK_ERROR_INPUT, as is a gate ("fail-if") that lacks the data to decide. A tripped gate is no error. */
PK_API pk_error *pk_view(pk_profile *profile, const char *view, const pk_options *options, pk_table **table);

/* Compares two sides, each of one or more repetitions, in the view that the "view" option names or else the natural
 * one. Profiles that show themselves to be threads of one run, or different work, are added up. Errors are those of
 * pk_view(). */
PK_API pk_error *pk_diff(pk_profile *const *before, size_t before_count, pk_profile *const *after, size_t after_count,
                         const pk_options *options, pk_table **table);

/* The same for the repetitions that pk_loader_next() would give. It holds one at a time, so memory follows the rows and
 * not the number of files. Afterwards the loaders can only be freed. */
PK_API pk_error *pk_diff_loaders(pk_loader *before, pk_loader *after, const pk_options *options, pk_table **table);

/* Lists what the library knows. `topic` is "views" (name, keys), "formats" (name, view), "commands" for the
 * help of each view (name, summary, examples, options, alias), or the name of a view, "diff", "runs" or "history"
 * (column, meaning). Any other is PK_ERROR_USAGE. */
PK_API pk_error *pk_describe(const char *topic, pk_table **table);

/* How many rows there are. This and the other functions that read a table cannot fail. */
PK_API size_t pk_table_rows(const pk_table *table);

/* How many columns there are. */
PK_API size_t pk_table_columns(const pk_table *table);

/* A column's name, which lives as long as the table; NULL past the last column. */
PK_API const char *pk_table_column_name(const pk_table *table, size_t column);

/* A column's position; SIZE_MAX if the table has none of that name. */
PK_API size_t pk_table_column(const pk_table *table, const char *name);

/* A cell's type. A cell outside the table is PK_UNKNOWN. */
PK_API pk_type pk_table_type(const pk_table *table, size_t row, size_t column);

/* A PK_INTEGER cell's value; 0 for any other. */
PK_API int64_t pk_table_integer(const pk_table *table, size_t row, size_t column);

/* A PK_REAL or PK_INTEGER cell's value; NaN for any other. */
PK_API double pk_table_real(const pk_table *table, size_t row, size_t column);

/* A PK_TEXT cell's bytes as the input had them, which live as long as the table; NULL for any other. */
PK_API const char *pk_table_text(const pk_table *table, size_t row, size_t column);

/* If a row met the "fail-if" option, a message that names the rows and lives as long as the table; otherwise NULL. */
PK_API const char *pk_table_tripped(const pk_table *table);

/* Writes a table as "text", "csv", "json" or "markdown"; any other format is PK_ERROR_USAGE. A failed write is
 * PK_ERROR_OUTPUT. */
PK_API pk_error *pk_table_write(const pk_table *table, const char *format, const pk_options *options,
                                pk_write_fn *write, void *context);

/* Frees a table, and with it every string that it gave out. */
PK_API void pk_table_free(pk_table *table);

#ifdef __cplusplus
}
#endif
#endif
