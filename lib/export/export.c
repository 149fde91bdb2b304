#include "export/export.h"

#include "base/c_locale.h"
#include "profkit/export.h"

pk_error *pk_export(pk_profile *profile, const char *format, const pk_options *options, pk_write_fn *write,
                    void *context)
{
    static const struct {
        const char *name;
        pk_error *(*write)(struct flow *, const pk_options *, struct sink *);
    } writers[] = {{"callgrind", export_callgrind}, {"pprof", export_pprof}, {"folded", export_folded}};
    USE_C_LOCALE;
    options = options_or_defaults(options);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (strcmp(format, writers[i].name) != 0)
            continue;
        AUTO(flow_free) struct flow flow = {0};
        struct sink sink = {write, .context = context};
        TRY(flow_load(profile, options, NODE_FOR_EACH_ITEM, &flow));
        if (flow.metric_count > 1 && !options->metric)
            note(options, "of the profile's %zu events only %s is exported; --metric picks another", flow.metric_count,
                 flow_text(&flow, flow.basis.metric).at);
        pk_error *error = writers[i].write(&flow, options, &sink);
        if (!error)
            return sink_finish(&sink);
        text_free(&sink.out);
        return error;
    }
    return error_unknown("format to export to", format, "callgrind pprof folded");
}
