# These tests link the library's objects, since no public function takes an address.
file(GLOB symbols_tests CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS symbols_tests)
    get_filename_component(name ${source} NAME_WE)
    profkit_test(${name} ${source} frames.c)
    target_link_libraries(${name} PRIVATE profkit_objects)
endforeach()

# The tests of Rust's names and of unwinding need to know which libraries were found.
get_property(definitions SOURCE ${PROJECT_SOURCE_DIR}/lib/symbols/demangle.c DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTY COMPILE_DEFINITIONS)
target_compile_definitions(test_demangle PRIVATE ${definitions})
target_compile_definitions(test_perf PRIVATE ${definitions})
set_property(TARGET test_demangle APPEND PROPERTY BUILD_RPATH ${PROJECT_BINARY_DIR}/${PROFKIT_UNPACKED})
