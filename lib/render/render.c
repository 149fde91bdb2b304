#include "render/render.h"

#include "base/c_locale.h"

pk_error *pk_table_write(const pk_table *table, const char *format, const pk_options *options, pk_write_fn *write,
                         void *context)
{
    static const struct {
        const char *name;
        void (*render)(const pk_table *, const pk_options *, struct sink *);
    } renderers[] = {{"text", render_text}, {"csv", render_csv}, {"json", render_json}, {"markdown", render_markdown}};
    USE_C_LOCALE;
    for (size_t i = 0; i < COUNT_OF(renderers); i++)
        if (strcmp(format, renderers[i].name) == 0) {
            struct sink sink = {.write = write, .context = context};
            renderers[i].render(table, options_or_defaults(options), &sink);
            return sink_finish(&sink);
        }
    return error_unknown("output format", format, "text csv json markdown");
}
