# The libraries that profkit needs, each of which may be in a prefix of its own. This sets:
#   PROFKIT_LIBRARIES     what libprofkit is compiled and linked with. Only the program draws, with PkgConfig::GVC.
#   PROFKIT_STATIC_FLAGS  the same as plain flags, for what is installed. They leave out what those libraries need in
#                         turn, which is for a link with no shared library at all: Graphviz is not packaged for that.
#   PROFKIT_RUN_PATH      the directories of those that are not the system's, in which the dynamic loader must look.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(PROFKIT_LIBRARIES Threads::Threads)
set(PROFKIT_STATIC_FLAGS)
set(header_directories) # in the order in which the compiler searches them
set(library_directories)
set(dependency_prefixes) # where a library that has no file for pkg-config is looked for first

# Homebrew keeps a formula that would shadow a part of macOS out of its prefix.
if(APPLE AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND brew --prefix OUTPUT_VARIABLE homebrew OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(homebrew)
        foreach(keg sqlite zlib libarchive libxml2)
            list(APPEND CMAKE_PREFIX_PATH ${homebrew}/opt/${keg})
        endforeach()
    endif()
endif()

# use_module(NAME): adds what pkg_check_modules(NAME IMPORTED_TARGET ...) found.
macro(use_module name)
    list(APPEND PROFKIT_LIBRARIES PkgConfig::${name})
    list(APPEND PROFKIT_STATIC_FLAGS ${${name}_LDFLAGS})
    list(APPEND library_directories ${${name}_LIBRARY_DIRS})
    list(APPEND dependency_prefixes ${${name}_PREFIX})
    foreach(directory IN LISTS ${name}_INCLUDE_DIRS)
        list(APPEND header_directories ${directory})
        # A module that names only PREFIX/include/NAME can count on PREFIX/include too: yajl's headers include
        # <yajl/yajl_common.h>, and those of libelf 0.8 <libelf/libelf.h>.
        if(directory MATCHES "^(.*/include)/[^/]+/?$")
            set_property(TARGET PkgConfig::${name} APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_MATCH_1})
            list(APPEND header_directories ${CMAKE_MATCH_1})
        endif()
    endforeach()
endmacro()

# use_library(FILE): adds a library that find_library() found.
macro(use_library file)
    list(APPEND PROFKIT_LIBRARIES ${file})
    list(APPEND PROFKIT_STATIC_FLAGS ${file})
    if(NOT "${file}" MATCHES "\\.(a|tbd)$")
        get_filename_component(directory ${file} DIRECTORY)
        list(APPEND library_directories ${directory})
    endif()
endmacro()

# One at a time: asked for together, each is looked for in the others' directories too, where an older one may be.
foreach(module sqlite3>=3.35 libcgraph libelf zlib libzstd libarchive libxml-2.0 yajl)
    string(REGEX MATCH "^[a-z]+" name ${module})
    pkg_check_modules(PROFKIT_${name} REQUIRED IMPORTED_TARGET ${module})
    use_module(PROFKIT_${name})
endforeach()
pkg_check_modules(GVC REQUIRED IMPORTED_TARGET libgvc) # which is installed with libcgraph
include(${CMAKE_CURRENT_LIST_DIR}/optional_dependencies.cmake)

# An iconv.h among those headers shadows the system's, and then its own library must be linked.
foreach(directory IN LISTS header_directories)
    if(EXISTS ${directory}/iconv.h AND NOT directory IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
        # Not into Iconv_LIBRARY: once that is defined, even as not found, FindIconv no longer tries the C library.
        find_library(PROFKIT_ICONV iconv PATHS ${directory}/../lib ${directory}/../lib64 NO_DEFAULT_PATH)
        if(PROFKIT_ICONV)
            set(Iconv_LIBRARY ${PROFKIT_ICONV} CACHE FILEPATH "The library of that iconv.h")
            set(Iconv_INCLUDE_DIR ${directory} CACHE PATH "The directory of iconv.h")
            break()
        endif()
    endif()
endforeach()
find_package(Iconv REQUIRED)
if(NOT Iconv_IS_BUILT_IN)
    list(APPEND PROFKIT_LIBRARIES Iconv::Iconv)
    use_library(${Iconv_LIBRARY})
endif()

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
list(APPEND PROFKIT_LIBRARIES -lm ${dl_flags})
list(APPEND PROFKIT_STATIC_FLAGS -pthread -lm ${dl_flags})

set(PROFKIT_RUN_PATH)
foreach(directory IN LISTS library_directories)
    if(directory IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES) # if named, it could come before a prefix and shadow that
        list(REMOVE_ITEM PROFKIT_STATIC_FLAGS -L${directory})
    elseif(NOT directory IN_LIST PROFKIT_RUN_PATH)
        list(APPEND PROFKIT_RUN_PATH ${directory})
        list(APPEND PROFKIT_STATIC_FLAGS -Wl,-rpath,${directory})
    endif()
endforeach()
