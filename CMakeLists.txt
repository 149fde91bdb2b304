cmake_minimum_required(VERSION 3.21)
project(profkit VERSION 1.0.0 LANGUAGES C DESCRIPTION "Tables, graphs and comparisons from profiles and build reports")

option(PROFKIT_TESTS "Build the tests, if cmocka is installed" ${PROJECT_IS_TOP_LEVEL})
option(PROFKIT_LIBDW "Read source lines with libdw, if it is installed" ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(scripts/cmake/dependencies.cmake)

add_compile_options(-Wall -Wextra -Wconversion)
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)

# The library. Each embedded file becomes a C string named after it, such as derived_sql.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c formats/*.c)
file(GLOB embedded_files CONFIGURE_DEPENDS lib/model/*.sql lib/export/page/*.html lib/export/page/*.css lib/export/page/*.js)
foreach(file IN LISTS embedded_files)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    set(generated ${PROJECT_BINARY_DIR}/embedded/${name}.c)
    add_custom_command(OUTPUT ${generated} DEPENDS ${file} scripts/cmake/embed.cmake VERBATIM
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${generated} -DNAME=${name}
                -P ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
    list(APPEND library_sources ${generated})
endforeach()

add_library(profkit_objects OBJECT ${library_sources})
set_target_properties(profkit_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(profkit_objects PUBLIC include lib .)
target_compile_definitions(profkit_objects PRIVATE PROFKIT_VERSION="${PROJECT_VERSION}" $<$<BOOL:${LIBDW_FOUND}>:HAVE_LIBDW>)
target_link_libraries(profkit_objects PUBLIC ${PROFKIT_LIBRARIES})

add_library(profkit SHARED $<TARGET_OBJECTS:profkit_objects>)
add_library(profkit_static STATIC $<TARGET_OBJECTS:profkit_objects>)
set_target_properties(profkit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(profkit_static PROPERTIES OUTPUT_NAME profkit)
foreach(library profkit profkit_static)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${PROFKIT_LIBRARIES})
endforeach()

# The program, which sees only include/.
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(profkit_program ${program_sources})
set_target_properties(profkit_program PROPERTIES OUTPUT_NAME profkit)
string(REGEX MATCH "^[0-9]+" graphviz_major "${GVC_VERSION}")
target_compile_definitions(profkit_program PRIVATE GRAPHVIZ_MAJOR=${graphviz_major})
target_link_libraries(profkit_program PRIVATE profkit_static PkgConfig::GVC)

if(PROFKIT_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
    enable_testing()
    add_subdirectory(tests)
endif()
