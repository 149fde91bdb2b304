# The Debian package that cpack makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The profkit project")
set(CPACK_PACKAGE_DESCRIPTION "profkit says where the time went and what changed. It reads the recordings of
perf and simpleperf, pprof and folded stacks, gmon.out, the output of
Valgrind's tools and of the sanitizers, compilers' timers and traces, and the
logs and reports of Ninja, Gradle and Kotlin.

This package has the program, the libraries and their headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Graphviz loads its layout and picture plug-ins at run time, where dpkg-shlibdeps cannot see them. Whichever packages
# hold them, graphviz depends on those, and it also has dot. Nor can it see which SQLite the queries need.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, libsqlite3-0 (>= 3.35)")

# LLVM's demangler is loaded at run time, for the names that clang 18 and later write.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libc++abi1-19 | libc++abi1 (>= 1:18)")

# Under /usr, Debian's zsh looks in vendor-completions and not in site-functions.
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
include(CPack)
