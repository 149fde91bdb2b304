/* Whole profiles, for other programs. profkit.h has the rules for errors, ownership and threads. */
#ifndef PROFKIT_EXPORT_H
#define PROFKIT_EXPORT_H

#include "profkit/load.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Errors are those of pk_view(), and PK_ERROR_OUTPUT. Only a failed write or allocation leaves partial output. */

/* Writes the pruned call graph, build tree or allocation stacks in Graphviz's DOT language. Calls take turns at one
 * lock; a host that uses libcgraph itself must not do so meanwhile. With the "flame" switch it writes a flame graph as
 * SVG instead, and takes no lock. */
PK_API pk_error *pk_graph(pk_profile *profile, const pk_options *options, pk_write_fn *write, void *context);

/* Writes the profile as "callgrind", "pprof" or "folded"; or a build's timeline as "trace", which is Chrome's. */
PK_API pk_error *pk_export(pk_profile *profile, const char *format, const pk_options *options, pk_write_fn *write,
                           void *context);

/* Writes one self-contained HTML page. `svg` is NULL, or pk_graph()'s output for the same options as Graphviz drew
 * it; the library draws nothing itself. With the "trend" switch, the page also has the trend across the runs of the
 * "db" store, and "label" names the run that is shown, by default the latest. */
PK_API pk_error *pk_report(pk_profile *profile, const char *svg, const pk_options *options, pk_write_fn *write,
                           void *context);

/* Writes the page of a comparison. The sides are those of pk_diff(). */
PK_API pk_error *pk_report_diff(pk_profile *const *before, size_t before_count, pk_profile *const *after,
                                size_t after_count, const pk_options *options, pk_write_fn *write, void *context);

#ifdef __cplusplus
}
#endif
#endif
