/* The commands whose result is a whole document. */
#include "inputs.h"
#include "messages.h"
#include "output.h"
#include "picture.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static enum status write_picture(const struct invocation *invocation, pk_profile *profile, const char *format)
{
    struct bytes picture = {0};
    pk_error *error = draw_picture(profile, invocation->options, format, &picture);
    if (!error && !picture.len)
        return fail(STATUS_FAILED,
                    "%s: Graphviz could not draw it; check that its %s plug-in is installed, or draw "
                    "fewer nodes with --top",
                    invocation->output, format);
    if (!error)
        output_write(NULL, picture.at, picture.len);
    free(picture.at);
    return output_finish(error);
}

enum status run_graph(struct invocation *invocation)
{
    static const char *const extensions[] = {"svg", "png", "pdf", "dot", "gv", "txt", ""};
    enum { PICTURES = 3 };
    size_t kind = 0;
    while (kind < COUNT_OF(extensions) && strcasecmp(output_extension(), extensions[kind]) != 0)
        kind++;
    if (kind == COUNT_OF(extensions))
        return fail(STATUS_USAGE, "a graph cannot be written as .%s; use .svg, .png, .pdf or .dot", output_extension());
    if (invocation->wants_flame && (output_is_terminal() || (kind && *output_extension())))
        return fail(STATUS_USAGE, "a flame graph is an SVG; write it to a file with -o flame.svg");
    pk_profile *profile = NULL;
    enum status status = load_inputs(invocation, 0, "graph", &profile);
    if (!status)
        status = kind < PICTURES && !invocation->wants_flame
                     ? write_picture(invocation, profile, extensions[kind])
                     : output_finish(pk_graph(profile, invocation->options, output_write, NULL));
    if (!status && output_is_terminal())
        print_note("that is DOT; for the picture, add -o graph.svg, .png or .pdf");
    pk_profile_free(profile);
    return status;
}

enum status run_export(struct invocation *invocation)
{
    if (!invocation->to)
        return fail(STATUS_USAGE, "export needs --to callgrind, --to pprof, --to folded or --to trace");
    if (strcmp(invocation->to, "pprof") == 0 && output_is_terminal())
        return fail(STATUS_USAGE, "pprof's format is binary; write it to a file with -o FILE.pb.gz");
    pk_profile *profile = NULL;
    enum status status = load_inputs(invocation, 0, "export", &profile);
    if (!status)
        status = output_finish(pk_export(profile, invocation->to, invocation->options, output_write, NULL));
    pk_profile_free(profile);
    return status;
}
