/* What the tests share. Each TEST runs in an empty directory of its own, and whatever these functions return is freed
 * when it ends. $SAMPLES and $DATA name samples/ and tests/data/ in every path, request and command.
 *
 * A request is written like a command line, but goes through the library: "flat $SAMPLES/words/gmon.out --by=file".
 * Words are split as by the shell. An option is --name=value or --switch, "@x" is a stored run, and the rest are paths.
 */
#pragma once

#include "profkit/profkit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#ifdef assert_int_in_range /* cmocka 2 deprecates the only name that 1.1 has */
#undef assert_in_range
#define assert_in_range(value, least, most) assert_int_in_range((intmax_t)(value), (intmax_t)(least), (intmax_t)(most))
#endif

#define FORMATTED(position) __attribute__((format(printf, position, (position) + 1)))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Inputs that many tests use. In APP, main (self 10) calls parse (30) twice and emit (10) once; they call lex (50)
 * eight times and twice. Its second event, Dr, is a tenth of each. */
#define APP "$DATA/callgrind/app.out"
#define WORDS "$SAMPLES/words/"
#define BUILD_LOG "$SAMPLES/kotlin/build.log"
#define BUILD_PAGE "$SAMPLES/kotlin/profile.html"

/* Defines a test and registers it. A program made of TESTs needs no main(); its argument, if any, picks tests by a
 * pattern such as "cut_*". */
#define TEST(name)                                                                                                     \
    static void name(void **state);                                                                                    \
    __attribute__((constructor)) static void register_##name(void)                                                     \
    {                                                                                                                  \
        register_test(#name, name);                                                                                    \
    }                                                                                                                  \
    static void name(void **state __attribute__((unused)))

void register_test(const char *name, CMUnitTestFunction function);

/* Scratch space (scratch.c). The first two are cmocka's setup and teardown, for a program with its own main(). */
int enter_scratch(void **state);
int leave_scratch(void **state);
void *keep(void *object, void (*release)(void *));
FORMATTED(1) char *format(const char *pattern, ...);
char *repeat(const char *text, size_t times);
char *replace(const char *text, const char *from, const char *to);
size_t occurrences(const char *text, const char *part);
void put(const char *path, const char *text);
void put_bytes(const char *path, const void *bytes, size_t size);
char *slurp(const char *path, size_t *size); /* `size` may be NULL */

/* Assembled inputs (assemble.c). A table of LLVM's has only wall times, from `passes` such as "GVN=0.5,DCE #2=0.25". */
char *timer_table(const char *title, const char *passes);

/* The library (library.c). A function that returns a result fails the test on an error. */
pk_options *options_of(const char *request);
pk_profile *load(const char *request); /* inputs and options only; everything is kept */

/* The first word is a view, "natural", "diff" (sides split by --to), "runs", "history", or "sql" and its query. */
FORMATTED(1) pk_table *view(const char *request, ...);

/* The first word is "graph", "report", or a format of pk_export(). */
FORMATTED(1) char *document(const char *request, ...);
FORMATTED(1) int64_t import(const char *request, ...);
char *render(const pk_table *table, const char *form, const char *options);

/* The message of the error that a request of view() or document() must end in. */
FORMATTED(2) char *refusal(pk_code code, const char *request, ...);
char *message_of(pk_error *error, pk_code code);
void assert_ok(pk_error *error);

/* What the latest request said, a line to a message. */
const char *warnings(void);
const char *notes(void);

/* Tables (cells.c). Cells are joined by '|' and each row ends in '\n'. An unknown cell is "?", and a real number has
 * six significant digits, or all those of its whole part. `columns` is like "name|self"; NULL is every column. */
char *rows(const pk_table *table, const char *columns);

/* The same for the rows whose first listed column is `key`, without that column and without the last '\n'. */
char *row(const pk_table *table, const char *columns, const char *key);
double sum(const pk_table *table, const char *column);

/* Checks `columns` against a file of tab-separated rows, which pair by `keys`. A missing row or cell counts as 0.
 * Whole numbers must be equal. Fractions may differ by `margin`, and by 0.3 of it for each unit of their size. */
void assert_agrees(const pk_table *table, const char *path, const char *keys, const char *columns, double margin);

#define assert_rows(table, columns, expected) assert_string_equal(rows(table, columns), expected)
#define assert_row(table, columns, key, expected) assert_string_equal(row(table, columns, key), expected)
#define assert_has(text, part) assert_true(check_part(text, part, true))
#define assert_lacks(text, part) assert_true(check_part(text, part, false))
#define assert_near(value, expected, margin) assert_true(check_near(value, expected, margin))
bool check_part(const char *text, const char *part, bool wanted);
bool check_near(double value, double expected, double margin);

/* The program (program.c). A command is a line of sh in which `profkit` is the program that was built. */
struct outcome {
    int status;
    char *out, *err;
};

FORMATTED(1) struct outcome run(const char *command, ...);
FORMATTED(1) char *output(const char *command, ...); /* standard output, of a command that must succeed */
FORMATTED(2) char *complaint(int status, const char *command, ...);  /* standard error, of one that must end so */
FORMATTED(2) char *on_terminal(int width, const char *command, ...); /* all that a terminal gets, with '\n' for CRLF */
void need_tools(const char *names);                                  /* skips the test unless these are installed */

/* Formats a function's variable arguments, which follow `pattern`. */
#define FORMAT_ARGUMENTS(text, pattern)                                                                                \
    va_list arguments;                                                                                                 \
    va_start(arguments, pattern);                                                                                      \
    char *(text) = format_list(pattern, arguments);                                                                    \
    va_end(arguments)

__attribute__((format(printf, 1, 0))) char *format_list(const char *pattern, va_list arguments);
