#include "formats/gmon/threads.h"

static bool starts_a_thread(const char *symbol)
{
    static const char *const prefixes[] = {"pthread_create", "thrd_create", "GOMP_parallel", "__kmpc_fork_call",
                                           "_ZNSt6thread15_M_start_thread"};
    for (size_t i = 0; symbol && i < COUNT_OF(prefixes); i++)
        if (*symbol == *prefixes[i] && strncmp(symbol, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* A static binary holds the function, and any other imports it. */
bool gmon_starts_threads(const struct binary *binary)
{
    Elf_Data *data = binary->dynamic_symbols ? elf_getdata(binary->dynamic_symbols, NULL) : NULL;
    GElf_Shdr header;
    GElf_Sym entry;
    if (data && gelf_getshdr(binary->dynamic_symbols, &header)) {
        for (int i = 1; gelf_getsym(data, i, &entry); i++)
            if (entry.st_shndx == SHN_UNDEF && starts_a_thread(elf_strptr(binary->elf, header.sh_link, entry.st_name)))
                return true;
        return false;
    }
    for (size_t i = 0; i < binary->symbols.len; i++)
        if (starts_a_thread(binary->symbols.at[i].name))
            return true;
    return false;
}
