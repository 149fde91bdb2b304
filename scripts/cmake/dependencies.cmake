# The system's libraries. PROFKIT_LIBRARIES are libprofkit's; only the program draws, with PkgConfig::GVC.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# One at a time: asked for together, each is looked for in the others' directories too, where an older one may be.
add_library(PkgConfig::PROFKIT_NEEDED INTERFACE IMPORTED)
set(needed_static_flags)
foreach(module sqlite3>=3.35 libcgraph libelf zlib libzstd libarchive libxml-2.0 yajl)
    string(REGEX MATCH "^[a-z]+" name ${module})
    pkg_check_modules(PROFKIT_${name} REQUIRED IMPORTED_TARGET ${module})
    target_link_libraries(PkgConfig::PROFKIT_NEEDED INTERFACE PkgConfig::PROFKIT_${name})
    list(APPEND needed_static_flags ${PROFKIT_${name}_LDFLAGS})
endforeach()
pkg_check_modules(GVC REQUIRED IMPORTED_TARGET libgvc)
if(PROFKIT_LIBDW)
    pkg_check_modules(LIBDW IMPORTED_TARGET libdw)
endif()
find_package(Iconv REQUIRED)

# The libraries that lib/symbols can do without. Each that is found becomes a definition for the files there.
set(runtime_libraries -lm)
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
list(APPEND runtime_libraries ${dl_flags})
file(GLOB symbols_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/symbols/*.c)

if(PROFKIT_LIBDW AND LIBDW_FOUND)
    set_property(SOURCE ${symbols_sources} APPEND PROPERTY COMPILE_DEFINITIONS HAVE_LIBDW)
else()
    # Debian's libdwarf has no file for pkg-config.
    pkg_check_modules(LIBDWARF QUIET libdwarf)
    find_path(PROFKIT_LIBDWARF_HEADERS libdwarf.h HINTS ${LIBDWARF_INCLUDE_DIRS} PATH_SUFFIXES libdwarf-2 libdwarf)
    find_library(PROFKIT_LIBDWARF_LIBRARY dwarf HINTS ${LIBDWARF_LIBRARY_DIRS})
    if(PROFKIT_LIBDWARF_HEADERS AND PROFKIT_LIBDWARF_LIBRARY)
        set_property(SOURCE ${symbols_sources} APPEND PROPERTY COMPILE_DEFINITIONS HAVE_LIBDWARF)
        set_property(SOURCE ${symbols_sources} APPEND PROPERTY COMPILE_OPTIONS -isystem ${PROFKIT_LIBDWARF_HEADERS})
        list(PREPEND runtime_libraries ${PROFKIT_LIBDWARF_LIBRARY})
    else()
        message(WARNING "Neither libdw nor libdwarf is installed, so binaries will give no lines or inlined frames")
    endif()
endif()

# Without libiberty, the C++ runtime has the demangler.
find_file(PROFKIT_LIBIBERTY_HEADER libiberty/demangle.h)
find_library(PROFKIT_LIBIBERTY_LIBRARY iberty)
if(PROFKIT_LIBIBERTY AND PROFKIT_LIBIBERTY_HEADER AND PROFKIT_LIBIBERTY_LIBRARY)
    set_property(SOURCE ${symbols_sources} APPEND PROPERTY COMPILE_DEFINITIONS HAVE_LIBIBERTY)
    list(PREPEND runtime_libraries ${PROFKIT_LIBIBERTY_LIBRARY})
elseif(APPLE)
    list(APPEND runtime_libraries -lc++)
else()
    list(APPEND runtime_libraries -lstdc++)
endif()

# PROFKIT_STATIC_FLAGS say the same as PROFKIT_LIBRARIES, for what is installed. They leave out what those libraries need
# in turn, which is for a link with no shared library at all: Graphviz is not packaged for that.
set(PROFKIT_LIBRARIES PkgConfig::PROFKIT_NEEDED Threads::Threads Iconv::Iconv ${runtime_libraries})
set(PROFKIT_STATIC_FLAGS ${needed_static_flags} -pthread ${runtime_libraries})
if(NOT Iconv_IS_BUILT_IN)
    list(APPEND PROFKIT_STATIC_FLAGS -liconv)
endif()
if(PROFKIT_LIBDW AND LIBDW_FOUND)
    list(APPEND PROFKIT_LIBRARIES PkgConfig::LIBDW)
    list(PREPEND PROFKIT_STATIC_FLAGS ${LIBDW_LDFLAGS})
endif()
