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
set(PROFKIT_LIBRARIES PkgConfig::PROFKIT_NEEDED Threads::Threads Iconv::Iconv m $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++>)
if(LIBDW_FOUND)
    list(APPEND PROFKIT_LIBRARIES PkgConfig::LIBDW)
endif()
