#include "load/unread.h"

#include "io/files.h"

enum unread_kind unread_kind_of(struct span head)
{
    enum { SHORT_FILE = 4096 };
    if (!head.len)
        return UNREAD_EMPTY;
    return head.len < SHORT_FILE && !strchr("\n}]", span_end(head)[-1]) ? UNREAD_UNFINISHED : UNREAD_FOREIGN;
}

void unread_add(struct unread_files *files, struct builder *builder, const char *path, enum unread_kind kind,
                const char *reason)
{
    files->foreign += kind == UNREAD_FOREIGN;
    if (kind != UNREAD_FOREIGN)
        builder_allocated(builder,
                          vec_push(&files->candidates,
                                   (struct unread_candidate){.path = builder_string(builder, path),
                                                             .reason = reason ? builder_string(builder, reason) : 0,
                                                             .kind = kind}));
}

void unread_empty(struct builder *builder, text_id path)
{
    AUTO(text_free) struct text first_thread = {0};
    text_printf(&first_thread, "%s-01", facts_text(builder_facts(builder), path).at);
    if (builder_allocated(builder, !first_thread.failed) && !path_is_file(first_thread.at))
        builder_row(builder, &unread_file_table, &(struct unread_file){.path = path, .gaps = GAP_EMPTY});
}

void unread_damaged(struct builder *builder, const char *path, const char *warning)
{
    AUTO(text_free) struct text printable = {0};
    text_printable(&printable, span_of(warning));
    builder_allocated(builder, !printable.failed);
    builder_row(builder, &unread_file_table,
                &(struct unread_file){.path = builder_string(builder, path),
                                      .gaps = GAP_UNREAD,
                                      .warning = builder_text(builder, text_span(&printable))});
}

/* "out" for callgrind.out.4211-02.gz: the last part that is no number and no sign of compression. */
static struct span extension_of(struct span path)
{
    struct span name = span_base_name(path);
    for (const char *dot; (dot = span_find_last(name, "."));) {
        struct span part = span_between(dot + 1, span_end(name));
        if (part.len && !is_digit(*part.at) && !span_among(part, "gz gzip xz zst zstd"))
            return part;
        name = span_between(name.at, dot);
    }
    return span_of("");
}

static void record(struct builder *builder, struct unread_candidate file, const pk_options *options)
{
    AUTO(text_free) struct text warning = {0};
    const char *path = facts_text(builder_facts(builder), file.path).at;
    if (file.kind == UNREAD_EMPTY) {
        note(options, "%s is empty, and is skipped", path);
        unread_empty(builder, file.path);
        return;
    }
    if (file.kind == UNREAD_UNOPENED)
        text_printf(&warning, "%s (the file is left out)", facts_text(builder_facts(builder), file.reason).at);
    else
        text_printf(
            &warning,
            "%s: it is named like the other inputs, but stops before anything of use; copy it again, or remove it",
            path);
    unread_damaged(builder, path, text_string(&warning));
    builder_allocated(builder, !warning.failed);
}

void unread_finish(struct unread_files *files, struct builder *builder, uint32_t first_input, const pk_options *options)
{
    const struct facts *facts = builder_facts(builder);
    AUTO(strings_free) struct strings extensions = {0};
    for (size_t id = first_input; files->candidates.len && id < facts->inputs.len; id++)
        builder_allocated(builder,
                          strings_add(&extensions, extension_of(facts_text(facts, facts->inputs.at[id].path))));
    for (size_t i = 0; i < files->candidates.len; i++) {
        struct unread_candidate file = files->candidates.at[i];
        bool is_alike = strings_find(&extensions, extension_of(facts_text(facts, file.path)));
        if (first_input < facts->inputs.len && (is_alike || (!files->foreign && file.kind != UNREAD_UNFINISHED)))
            record(builder, file, options);
        else if (file.kind == UNREAD_UNOPENED)
            note(options, "%s (the file is passed over)", facts_text(facts, file.reason).at);
    }
    vec_free(&files->candidates);
    files->foreign = 0;
}
