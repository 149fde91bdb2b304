#include "export/pictures.h"

#include "base/c_locale.h"
#include "base/pattern.h"
#include "profkit/export.h"
#include "render/render.h"

static pk_error *mark_matches(struct flow *flow, const char *option, const char *source, uint32_t flag)
{
    AUTO(pattern_free) struct pattern pattern = {0};
    size_t count = 0;
    TRY(pattern_compile(&pattern, option, source));
    for (uint32_t i = 0; source && i < flow->graph.nodes.len; i++)
        if (pattern_matches(&pattern, flow_name(flow, i).at)) {
            flow->graph.nodes.at[i].flags |= flag;
            count++;
        }
    if (source && flag == NODE_FOCUS && !count && !flow->measured_stacks)
        return errorf(PK_ERROR_INPUT, "%s: no name matches --focus '%s'; list the names with profkit FILE --all",
                      flow->inputs.at, source);
    return NULL;
}

/* A family may have a graph of its own, if it comes before the one whose flow there is to draw. */
static pk_error *paint_by_family(pk_profile *profile, const pk_options *options, struct picture *picture)
{
    TRY(profile_require(profile, flow_requirement(profile->catalog), options));
    FOR_FAMILIES (family, profile->catalog) {
        if (picture->nodes.len || family == flow_family(profile))
            break;
        if (family->paint && (family->contents & profile_facts(profile)->contents))
            TRY(family->paint(profile, options, picture));
    }
    return NULL;
}

pk_error *pk_graph(pk_profile *profile, const pk_options *options, pk_write_fn *write, void *context)
{
    USE_C_LOCALE;
    options = options_or_defaults(options);
    AUTO(flow_free) struct flow flow = {.nodes = NODE_FOR_EACH_BRANCH, .wanted = options->flame ? FLOW_FRAMES : 0};
    struct sink sink = {.write = write, .context = context};
    AUTO(picture_free) struct picture picture = {0};
    if (!options->flame)
        TRY(paint_by_family(profile, options, &picture));
    if (picture.nodes.len)
        return render_dot(&picture, &sink);
    TRY(flow_load(profile, options, &flow));
    TRY(mark_matches(&flow, "--focus", options->focus, NODE_FOCUS));
    TRY(mark_matches(&flow, "--ignore", options->ignore, NODE_IGNORED));
    return options->flame ? write_flame(&flow, options, &sink) : write_graph(&flow, options, &sink);
}
