# What cmake --install puts where. No installed file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/installed)

# INSTALL_RPATH_USE_LINK_PATH would leave out a prefix that is inside the checkout, as a conda environment often is.
set_property(TARGET profkit profkit_program APPEND PROPERTY INSTALL_RPATH ${PROFKIT_RUN_PATH})
install(TARGETS profkit_program)
install(TARGETS profkit profkit_static EXPORT profkit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/profkit TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/profkit)
write_basic_package_version_file(${staged}/profkit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT profkit NAMESPACE profkit:: FILE profkit-config.cmake DESTINATION ${package_directory})
install(FILES ${staged}/profkit-config-version.cmake DESTINATION ${package_directory})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN PROFKIT_STATIC_FLAGS " " static_flags)
set(run_path)
if(APPLE) # a program knows the library as @rpath/libprofkit.1.dylib, wherever it is
    set(run_path " -Wl,-rpath,\${libdir}")
endif()
configure_file(scripts/cmake/profkit.pc.in ${staged}/profkit.pc @ONLY)
install(FILES ${staged}/profkit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Installs what "profkit completions KIND" prints.
function(install_printed kind name destination)
    add_custom_command(OUTPUT ${staged}/${name} DEPENDS profkit_program VERBATIM
        COMMAND profkit_program completions ${kind} > ${staged}/${name})
    add_custom_target(profkit_${kind} ALL DEPENDS ${staged}/${name})
    install(FILES ${staged}/${name} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    install_printed(man profkit.1 ${CMAKE_INSTALL_MANDIR}/man1)
    install_printed(bash profkit ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    install_printed(zsh _profkit ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
    install_printed(fish profkit.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()
