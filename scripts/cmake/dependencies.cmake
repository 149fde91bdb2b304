# The system's libraries. PROFKIT_LIBRARIES are libprofkit's; only the program draws, with PkgConfig::GVC.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(PROFKIT_NEEDED REQUIRED IMPORTED_TARGET sqlite3>=3.35 libcgraph libelf zlib libarchive libxml-2.0 yajl)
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

# PROFKIT_STATIC_FLAGS say the same as PROFKIT_LIBRARIES, for profkit.pc.
set(PROFKIT_LIBRARIES PkgConfig::PROFKIT_NEEDED Threads::Threads Iconv::Iconv ${runtime_libraries})
set(PROFKIT_STATIC_FLAGS ${PROFKIT_NEEDED_STATIC_LDFLAGS} -pthread ${runtime_libraries})
if(NOT Iconv_IS_BUILT_IN)
    list(APPEND PROFKIT_STATIC_FLAGS -liconv)
endif()
if(PROFKIT_LIBDW AND LIBDW_FOUND)
    list(APPEND PROFKIT_LIBRARIES PkgConfig::LIBDW)
    list(PREPEND PROFKIT_STATIC_FLAGS ${LIBDW_STATIC_LDFLAGS})
endif()
