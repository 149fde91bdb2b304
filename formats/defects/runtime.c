/* Which frames are not the user's. Where the C library has debug information, Memcheck's text gives only a function
 * and a bare file name; so its usual functions and files are listed here. --hide is for any that are missing. */
#include "formats/defects/record.h"

/* These call none of the user's code, so whatever is under them is the library's too, however it is named. Streams
 * and printf() are not among them, since they take callbacks. */
static const char sealed_functions[] =
    "strdup strndup wcsdup realpath getcwd getaddrinfo gethostbyname getpwuid getpwnam opendir fdopendir readdir "
    "closedir regcomp regexec atoi atol atof strtol strtoul strtoll strtod strftime localtime localtime_r mktime tzset "
    "setlocale setenv putenv iconv_open pthread_create pthread_mutex_lock pthread_mutex_unlock pthread_mutex_destroy "
    "pthread_cond_wait pthread_cond_signal pthread_cond_broadcast";

static const char library_functions[] =
    "asprintf vasprintf getline getdelim fopen fopen64 fdopen freopen fclose fflush fread fwrite fgets fputs fputc "
    "fgetc puts putchar putc getc fseek popen tmpfile open_memstream printf fprintf sprintf snprintf vprintf vfprintf "
    "vsprintf vsnprintf dprintf scanf fscanf sscanf perror "
    "reallocarray read write pread pwrite readv writev open open64 openat close dup dup2 pipe ioctl fcntl stat fstat "
    "lstat access unlink mmap munmap poll select epoll_ctl epoll_wait socket bind connect accept send sendto sendmsg "
    "recv recvfrom recvmsg setsockopt scandir glob qsort qsort_r msort_with_tmp bsearch strtok strtok_r getenv dlopen "
    "dlsym dlerror exit syscall execve sigaction clone clone3 start_thread pthread_once allocate_dtv allocate_stack "
    "call_init buffered_vfprintf outstring_func new_do_write strlen strcpy strcmp memcpy "
    "abort raise _start create_thread usleep nanosleep clock_nanosleep";

/* Without a source, these are the C library's or a sanitizer's, even where they lie in the program itself. */
static const char sourceless_functions[] =
    "malloc calloc realloc free aligned_alloc posix_memalign memalign valloc pvalloc memmove memset memcmp memchr bcmp "
    "strncpy strcat strncat strncmp strnlen strchr strrchr strstr strcasecmp strncasecmp pthread_join pthread_detach";

static const char library_files[] =
    "fileops.c genops.c filedoalloc.c iofopen.c iofclose.c iogetdelim.c iogetline.c iofgets.c ioputs.c iofputs.c "
    "iofwrite.c vfprintf-internal.c vfprintf-process-arg.c vfscanf-internal.c allocatestack.c pthread_create.c "
    "pthread_mutex_lock.c pthread_mutex_unlock.c rtld.c rtld-malloc.h libc-start.c libc_start_call_main.h "
    "syscall-template.S cancellation.c tzfile.c tzset.c printf_fp.c printf_fphex.c printf-parse.h rounding-mode.h "
    "stdio.cpp";

/* An inlined frame has only its bare name, so those from the libraries' headers are known by the header. */
static const char library_headers[] =
    "stdio.h stdio2.h stdlib.h stdlib-bsearch.h unistd.h fcntl2.h socket2.h poll2.h wchar2.h string_fortified.h "
    "aligned_buffer.h alloc_traits.h allocated_ptr.h allocator.h atomic_base.h atomic_futex.h atomic_wait.h "
    "atomicity.h basic_ios.h basic_string.h char_traits.h cow_string.h exception_ptr.h forward_list.h fs_path.h "
    "functional_hash.h gthr-default.h hashtable.h hashtable_policy.h invoke.h ios_base.h locale_facets.h "
    "new_allocator.h node_handle.h ostream_insert.h predefined_ops.h ranges_algo.h ranges_algobase.h ranges_base.h "
    "refwrap.h std_abs.h std_function.h std_mutex.h std_thread.h stream_iterator.h streambuf_iterator.h "
    "string_conversions.h unique_lock.h unique_ptr.h unordered_map.h unordered_set.h";

/* The files that code is most often inlined from, of Rust's standard library. */
static const char rust_files[] =
    "mod.rs alloc.rs raw_vec.rs boxed.rs string.rs rc.rs sync.rs slice.rs str.rs borrow.rs fmt.rs num.rs macros.rs "
    "option.rs result.rs function.rs iterator.rs collect.rs map.rs raw.rs node.rs range.rs non_null.rs mut_ptr.rs "
    "const_ptr.rs intrinsics.rs unix.rs rt.rs panic.rs panicking.rs spec_extend.rs spec_from_elem.rs spec_from_iter.rs "
    "spec_from_iter_nested.rs in_place_collect.rs c_str.rs os_str.rs bytes.rs wtf8.rs cell.rs once.rs once_lock.rs "
    "lazy_lock.rs local.rs "
    "entry.rs linked_list.rs bufreader.rs bufwriter.rs linewriter.rs stdio.rs src/rustc_entry.rs";

static bool is_system_object(struct span object)
{
    static const char *const folders[] = {"/lib/",       "/lib64/",      "/usr/lib/", "/usr/lib64/",
                                          "/system/lib", "/system/bin/", "/apex/",    "/System/Library/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_starts(object, folders[i]))
            return true;
    object = span_base_name(object);
    return span_starts(object, "libc.so") || span_starts(object, "libstdc++") || span_starts(object, "libc++") ||
           span_starts(object, "libpthread") || span_starts(object, "ld-linux") || span_starts(object, "libsystem_") ||
           span_is(object, "dyld") || span_starts(object, "dyld+");
}

/* The qualified name, without the return type that a template's has before it. */
static struct span qualified_name(struct span function)
{
    size_t start = 0, depth = 0;
    for (size_t i = 0; i < function.len && (depth || function.at[i] != '('); i++) {
        depth += function.at[i] == '<';
        depth -= function.at[i] == '>' && depth;
        if (function.at[i] == ' ' && !depth && !span_ends((struct span){.at = function.at, .len = i}, "operator"))
            start = i + 1;
    }
    return span_from(function, start);
}

static bool starts_with_any(struct span text, const char *prefixes)
{
    for (struct span rest = span_of(prefixes), prefix; (prefix = span_word(&rest)).len;)
        if (span_has_prefix(text, prefix))
            return true;
    return false;
}

/* As <vector> and <optional>. */
static bool is_standard_header(struct span file)
{
    size_t len = 0;
    while (len < file.len && ((file.at[len] >= 'a' && file.at[len] <= 'z') || file.at[len] == '_'))
        len++;
    return len && len == file.len;
}

static bool is_library_file(struct span path)
{
    struct span file = span_base_name(path);
    if (span_among(file, library_files) || span_starts(file, "dl-") || span_starts(path, "/usr/include/") ||
        span_find(path, "/include/c++/") || span_find(path, "sysdeps/") || span_starts(path, "bionic/libc/"))
        return true;
    /* --fullpath-after= shows that a header is not the system's. */
    return (!span_starts(path, "/") || span_find(path, "/usr/include/")) &&
           (span_among(file, library_headers) || is_standard_header(file) || starts_with_any(file, "stl_ shared_ptr") ||
            span_ends(file, ".tcc"));
}

/* `name` has no version. A method called read() is the user's, so the C library's names count only in C, or in a file
 * that is named after them as Android's are. Of the reserved names, two stand for the user's initialisers. */
static bool is_library_name(struct span name, struct span file)
{
    if (starts_with_any(name, "std:: __ _IO_ _dl_ _nl_ _itoa _M_ _S_ _gfortran_ kfun:kotlin."))
        return !starts_with_any(name, "__static_initialization __cxx_global_var_init");
    if (!file.len && (span_among(name, sourceless_functions) || span_starts(name, "operator new") ||
                      span_starts(name, "operator delete")))
        return true;
    return (!file.len || span_ends(file, ".c") || span_ends(file, ".S") || span_equal(span_until(&file, '.'), name)) &&
           (span_among(name, sealed_functions) || span_among(name, library_functions));
}

static bool is_rust_library_path(struct span path)
{
    return span_starts(path, "/rustc/") || span_starts(path, "/rust/deps/") || span_find(path, "/rustlib/src/") ||
           span_starts(path, "library/") || span_starts(path, "./library/");
}

/* Of "<T as Trait>::f", the type decides; and the trait, if the type has no path, as u8 has none. */
static bool is_rust_library_name(struct span name)
{
    const char *trait = span_starts(name, "<") ? span_find(name, " as ") : NULL;
    if (trait && !span_find(span_between(name.at, trait), "::"))
        name = span_between(trait + strlen(" as "), span_end(name));
    while (span_take(&name, "<") || span_take(&name, "&") || span_take(&name, "mut ") || span_take(&name, "dyn "))
        ;
    return starts_with_any(name, "alloc:: core:: std:: hashbrown::");
}

/* A path decides, where there is one. Otherwise a name does, but an inlined function has only its bare one. */
static bool is_rust_library(const struct frame_text *frame)
{
    struct span name = frame->function, bare = span_until(&name, '<');
    if (frame->file.len && !span_ends(frame->file, ".rs"))
        return false;
    struct span path = frame->path.len ? frame->path : frame->file;
    if (is_rust_library_path(path) || span_starts(path, "/"))
        return is_rust_library_path(path) || span_find(path, "/hashbrown-");
    if (!frame->file.len && span_find(frame->function, "(") && !span_starts(frame->function, "<"))
        return false; /* C++, which may have a namespace `core` too */
    return is_rust_library_name(frame->function) ||
           (bare.len && !span_find(bare, "::") &&
            (span_among(frame->file, rust_files) || span_starts(frame->file, "src/raw/") ||
             span_find(frame->function, "alloc::alloc::Global")));
}

static bool is_tools_own(const struct frame_text *frame, struct span name)
{
    struct span file = span_base_name(frame->file), object = span_base_name(frame->object);
    return starts_with_any(file, "vg_replace_ mc_replace_strmem.c hg_intercepts.c") ||
           (span_starts(file, "drd_") && span_ends(file, "_intercepts.c")) ||
           starts_with_any(object, "vgpreload_ libclang_rt. libasan. libhwasan. liblsan. libtsan. libubsan.") ||
           span_find(frame->file, "libsanitizer/") || span_find(frame->file, "compiler-rt/lib/") ||
           starts_with_any(name,
                           "__interceptor_ ___interceptor_ __sanitizer __asan __hwasan __lsan __msan __tsan __ubsan");
}

uint32_t frame_flags(const struct frame_text *frame)
{
    struct span file = span_base_name(frame->file), version = qualified_name(frame->function),
                name = span_until(&version, '@');
    bool is_unnamed = !name.len || span_is(name, "???");
    if (is_tools_own(frame, name))
        return ITEM_OVERHEAD;
    bool is_library = is_library_name(name, file) || is_library_file(frame->file) || is_rust_library(frame) ||
                      span_is(frame->function, "(below main)") || (is_unnamed && !frame->object.len) ||
                      (!file.len && is_system_object(frame->object));
    if (!is_library)
        return 0;
    if (!file.len || is_unnamed || span_starts(name, "__restore"))
        return ITEM_LIBRARY | ITEM_GATEWAY;
    /* The name alone is too little to disown other frames by. */
    bool is_sure = version.len || span_among(file, library_files) || span_equal(span_until(&file, '.'), name);
    return ITEM_LIBRARY | (is_sure && span_among(name, sealed_functions) ? ITEM_SEALED : 0U);
}
