cmake_minimum_required(VERSION 3.21)
project(profkit VERSION 1.1.0 LANGUAGES C DESCRIPTION "Tables, graphs and comparisons from profiles and build reports")

option(PROFKIT_TESTS "Build the tests, if cmocka is installed" ${PROJECT_IS_TOP_LEVEL})
option(PROFKIT_INSTALL "Make the rules for cmake --install and cpack" ${PROJECT_IS_TOP_LEVEL})
option(PROFKIT_LIBDW "Read DWARF and unwind stacks with libdw, if it is installed; or else use libdwarf" ON)
option(PROFKIT_LIBIBERTY "Demangle C++ and Rust names with libiberty, if it is installed" ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
include(scripts/cmake/dependencies.cmake)

add_compile_options(-Wall -Wextra -Wconversion)
if(CMAKE_C_COMPILER_ID MATCHES Clang) # an unnamed enum is how C names an integer, also one that a double is compared with
    add_compile_options(-Wno-enum-float-conversion)
endif()
# On arm64, compilers would fuse a multiplication with an addition, and a result would round differently than on x86.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)

# The library. Each embedded file becomes a C string named after it, such as page_html.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS lib/*.c formats/*.c)
file(GLOB embedded_files CONFIGURE_DEPENDS lib/report/page/*.html lib/report/page/*.css lib/report/page/*.js
    lib/render/*.js)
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
target_compile_definitions(profkit_objects PRIVATE PROFKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(profkit_objects PUBLIC ${PROFKIT_LIBRARIES})
include(scripts/cmake/libraries.cmake)

# The program, which sees only include/.
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(profkit_program ${program_sources})
set_target_properties(profkit_program PROPERTIES OUTPUT_NAME profkit)
string(REGEX MATCH "^[0-9]+" graphviz_major "${GVC_VERSION}")
target_compile_definitions(profkit_program PRIVATE GRAPHVIZ_MAJOR=${graphviz_major})
target_link_libraries(profkit_program PRIVATE profkit_static PkgConfig::GVC)

# Where the scripts unpack a libc++abi that they cannot install. To the program's BUILD_RPATH, CMake would add an empty
# entry, which makes the loader search the working directory.
set(PROFKIT_UNPACKED optional/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(IS_DIRECTORY ${PROJECT_BINARY_DIR}/${PROFKIT_UNPACKED})
    set_target_properties(profkit_program PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
    set_property(TARGET profkit_program APPEND PROPERTY INSTALL_RPATH $ORIGIN/${PROFKIT_UNPACKED})
endif()

if(PROFKIT_INSTALL)
    include(scripts/cmake/install.cmake)
    include(scripts/cmake/package.cmake)
elseif(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(profkit_program profkit_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(PROFKIT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
