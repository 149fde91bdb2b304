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
        TRY(flow_load(profile, "export", options, NODE_FOR_EACH_ITEM, &flow));
        pk_error *error = writers[i].write(&flow, options, &sink);
        if (!error)
            return sink_finish(&sink);
        text_free(&sink.out);
        return error;
    }
    return error_unknown("format to export to", format, "callgrind pprof folded");
}
