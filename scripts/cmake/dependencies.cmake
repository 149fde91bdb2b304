# The system's libraries. PROFKIT_LIBRARIES are libprofkit's; only the program draws, with PkgConfig::GVC.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# One at a time: asked for together, each is looked for in the others' directories too, where an older one may be.
add_library(PkgConfig::PROFKIT_NEEDED INTERFACE IMPORTED)
set(needed_static_flags)
foreach(module sqlite3>=3.35 libcgraph libelf zlib libarchive libxml-2.0 yajl)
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

# The C++ runtime has the demangler.
if(APPLE)
    set(runtime_libraries -lm -lc++)
else()
    set(runtime_libraries -lm -lstdc++)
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
