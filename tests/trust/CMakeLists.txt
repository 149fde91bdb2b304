# These tests link the library's objects, so that its allocations can be made to fail and its buffers reused.
add_library(trust_support STATIC exercise.c specimens.c ../fuzz/targets.c ../fuzz/edited_store.c)
target_compile_definitions(trust_support PUBLIC FUZZ_CORPUS="${PROJECT_SOURCE_DIR}/tests/fuzz/corpus")
target_link_libraries(trust_support PUBLIC profkit_objects test_support)

file(GLOB trust_sources CONFIGURE_DEPENDS test_*.c)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux") # other linkers have no --wrap
    list(FILTER trust_sources EXCLUDE REGEX test_allocations)
endif()
foreach(source IN LISTS trust_sources)
    get_filename_component(name ${source} NAME_WE)
    profkit_test(${name} ${source})
    target_link_libraries(${name} PRIVATE profkit_objects trust_support)
endforeach()
if(TARGET test_allocations)
    target_link_options(test_allocations PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free)
endif()
get_property(trust_tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${trust_tests} PROPERTIES LABELS exhaustive)
