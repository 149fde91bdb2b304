/* Which frames are not the user's. Where the C library has debug information, Memcheck's text gives only a function
 * and a bare file name; so its usual functions and files are listed here. --hide is for any that are missing. */
#include "formats/memcheck/records.h"

static const char library_functions[] =
    "strdup strndup wcsdup asprintf vasprintf reallocarray realpath getcwd getline getdelim fopen fopen64 fdopen "
    "freopen "
    "fclose fflush fread fwrite fgets fputs fputc fgetc puts putchar putc getc fseek popen tmpfile open_memstream "
    "printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf dprintf scanf fscanf sscanf perror "
    "read write pread pwrite readv writev open open64 openat close dup dup2 pipe ioctl fcntl stat fstat lstat access "
    "unlink mmap munmap poll select epoll_ctl epoll_wait socket bind connect accept send sendto sendmsg recv recvfrom "
    "recvmsg setsockopt getaddrinfo gethostbyname getpwuid getpwnam opendir fdopendir scandir readdir closedir glob "
    "regcomp regexec qsort qsort_r bsearch atoi atol atof strtol strtoul strtoll strtod strtok strtok_r strftime "
    "localtime localtime_r mktime tzset setlocale setenv putenv getenv iconv_open dlopen dlsym dlerror exit syscall "
    "execve sigaction clone clone3 start_thread pthread_create pthread_mutex_lock pthread_mutex_unlock pthread_once "
    "allocate_dtv allocate_stack call_init buffered_vfprintf outstring_func new_do_write strlen strcpy strcmp memcpy";

static const char library_files[] =
    "fileops.c genops.c filedoalloc.c iofopen.c iofclose.c iogetdelim.c iogetline.c iofgets.c ioputs.c iofputs.c "
    "iofwrite.c vfprintf-internal.c vfprintf-process-arg.c vfscanf-internal.c allocatestack.c pthread_create.c rtld.c "
    "rtld-malloc.h libc-start.c libc_start_call_main.h syscall-template.S cancellation.c tzfile.c tzset.c";

static bool is_system_object(struct span object)
{
    static const char *const folders[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/", "/system/lib", "/apex/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_starts(object, folders[i]))
            return true;
    object = span_base_name(object);
    return span_starts(object, "libc.so") || span_starts(object, "libstdc++") || span_starts(object, "libc++");
}

/* The qualified name, without the return type that a template's has before it. */
static struct span qualified_name(struct span function)
{
    size_t start = 0, depth = 0;
    for (size_t i = 0; i < function.len && (depth || function.at[i] != '('); i++) {
        depth += function.at[i] == '<';
        depth -= function.at[i] == '>' && depth;
        if (function.at[i] == ' ' && !depth && !span_ends((struct span){function.at, i}, "operator"))
            start = i + 1;
    }
    return span_from(function, start);
}

uint32_t frame_flags(struct frame_text frame)
{
    struct span file = span_base_name(frame.file), name = qualified_name(frame.function);
    if (span_starts(file, "vg_replace_") || span_is(file, "mc_replace_strmem.c") ||
        span_find(frame.object, "vgpreload_"))
        return ITEM_OVERHEAD;
    struct span unversioned = span_until(&(struct span){name.at, name.len}, '@');
    bool by_name = span_starts(name, "std::") || span_starts(name, "__") || span_starts(name, "_IO_") ||
                   span_starts(name, "_dl_") || span_starts(name, "_nl_") || span_starts(name, "_itoa") ||
                   span_is(frame.function, "(below main)") || span_among(unversioned, library_functions) ||
                   (span_is(name, "???") && !frame.object.len);
    /* An inlined frame has only its bare name, so the C++ library's are known by their headers. */
    bool by_file =
        span_among(file, library_files) || span_starts(file, "dl-") || span_starts(file, "stl_") ||
        span_starts(file, "shared_ptr") || span_ends(file, ".tcc") ||
        span_among(file, "new_allocator.h allocator.h alloc_traits.h basic_string.h char_traits.h unique_ptr.h "
                         "hashtable.h hashtable_policy.h unordered_map.h std_function.h string_fortified.h stdio2.h");
    return by_name || by_file || (!file.len && is_system_object(frame.object)) ? ITEM_LIBRARY : 0;
}
