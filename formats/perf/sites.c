#include "formats/perf/sites.h"

#include <stdlib.h>

static void place_site(struct site_table *table, struct code_site site)
{
    size_t i =
        site_home(table, (struct site_key){.place = site.place, .object = site.object, .by_block = site.by_block});
    while (table->slots[i].object)
        i = (i + 1) & table->mask;
    table->slots[i] = site;
}

bool site_table_add(struct site_table *table, struct code_site site)
{
    if (2 * table->used >= table->mask) {
        struct site_table larger = {.mask = table->slots ? 2 * table->mask + 1 : 255, .used = table->used};
        larger.slots = calloc(larger.mask + 1, sizeof *larger.slots);
        if (!larger.slots)
            return false;
        for (size_t i = 0; table->slots && i <= table->mask; i++)
            if (table->slots[i].object)
                place_site(&larger, table->slots[i]);
        free(table->slots);
        *table = larger;
    }
    place_site(table, site);
    table->used++;
    return true;
}

void site_table_free(struct site_table *table)
{
    free(table->slots);
    *table = (struct site_table){0};
}
