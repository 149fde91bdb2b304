/* The reader of the ELF files that the user names. They have no facts, and give names to other inputs. */
#include "formats/reader.h"
#include "symbols/binaries.h"

static enum bid elf_bid(const struct peek *peek)
{
    return is_elf(peek->bytes) ? BID_CERTAIN : BID_NONE;
}

static pk_error *elf_read(struct reading *reading)
{
    return binaries_add(reading->binaries, reading->source);
}

const struct reader elf_reader = {
    .formats = FORMAT_BIT(FORMAT_GMON), .is_companion = true, .bid = elf_bid, .read = elf_read};
