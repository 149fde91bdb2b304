pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
    message(STATUS "cmocka is not installed, so the tests are not built")
    return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
add_library(test_support STATIC ${support_sources})
add_dependencies(test_support profkit_program)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC profkit PkgConfig::CMOCKA ${PROFKIT_LIBRARIES})
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:profkit_program>" EMULATOR="${emulator}"
    CMAKE="${CMAKE_COMMAND}")

# Adds a cmocka program, linked with the shared library and with support/.
function(profkit_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
    set(leaks "suppressions='${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/leaks.supp':print_suppressions=0")
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT "LSAN_OPTIONS=${leaks}"
        FAIL_REGULAR_EXPRESSION "runtime error:")
endfunction()

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    profkit_test(${name} ${source})
endforeach()

foreach(folder symbols trust fuzz interface bench manual)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
