#include "export/export.h"

#include "base/c_locale.h"
#include "profkit/export.h"

pk_error *pk_export(pk_profile *profile, const char *format, const pk_options *options, pk_write_fn *write,
                    void *context)
{
    static const struct {
        const char *name;
        pk_error *(*write)(const struct export *);
        bool needs_stacks;
    } writers[] = {
        {.name = "callgrind", .write = export_callgrind},
        {.name = "pprof", .write = export_pprof, .needs_stacks = true},
        {.name = "folded", .write = export_folded, .needs_stacks = true},
    };
    USE_C_LOCALE;
    AUTO(text_free) struct text choices = {0};
    options = options_or_defaults(options);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        text_separate(&choices, " ");
        text_put(&choices, writers[i].name);
        if (strcmp(format, writers[i].name) != 0)
            continue;
        struct sink sink = {.write = write, .context = context};
        struct export export = {
            .profile = profile,
            .options = options,
            .sink = &sink,
            .needs_stacks = writers[i].needs_stacks,
        };
        pk_error *error = writers[i].write(&export);
        if (!error)
            return sink_finish(&sink);
        text_free(&sink.out);
        return error;
    }
    FOR_FAMILIES (family, profile->catalog) {
        if (!family->export_format)
            continue;
        if (strcmp(format, family->export_format) == 0) {
            struct requirement requirement = {.contents = family->contents, .if_absent = family->if_absent};
            TRY(profile_require(profile, requirement, options));
            return family->write_export(profile, &(struct sink){.write = write, .context = context});
        }
        text_printf(&choices, " %s", family->export_format);
    }
    return error_unknown("format to export to", format, text_string(&choices));
}
