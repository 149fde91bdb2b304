#include "picture.h"

#include <errno.h>
#include <gvc.h>
#include <stdlib.h>
#include <string.h>

/* gvRenderData()'s length became a size_t in Graphviz 13. */
#if GRAPHVIZ_MAJOR >= 13
typedef size_t render_length;
#else
typedef unsigned render_length;
#endif

static int append(void *context, const void *more, size_t size)
{
    struct bytes *bytes = context;
    char *grown = realloc(bytes->at, bytes->len + size + 1);
    if (!grown)
        return ENOMEM;
    memcpy(grown + bytes->len, more, size);
    bytes->at = grown;
    bytes->len += size;
    grown[bytes->len] = '\0';
    return 0;
}

static void render(const char *dot, const char *format, struct bytes *picture)
{
    GVC_t *context = gvContext();
    Agraph_t *graph = agmemread(dot);
    char *data = NULL;
    render_length length = 0;
    if (context && graph && gvLayout(context, graph, "dot") == 0) {
        if (gvRenderData(context, graph, format, &data, &length) == 0 && length)
            append(picture, data, length);
        gvFreeRenderData(data);
        gvFreeLayout(context, graph);
    }
    if (graph)
        agclose(graph);
    if (context)
        gvFreeContext(context);
}

pk_error *draw_picture(pk_profile *profile, const pk_options *options, const char *format, struct bytes *picture)
{
    struct bytes dot = {0};
    pk_error *error = pk_graph(profile, options, append, &dot);
    if (!error)
        render(dot.at, format, picture);
    free(dot.at);
    return error;
}
