# Someone else's project. It fetches profkit from PROFKIT_URL if that is given, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)
enable_testing()

if(PROFKIT_URL)
    include(FetchContent)
    FetchContent_Declare(profkit GIT_REPOSITORY ${PROFKIT_URL} GIT_TAG ${PROFKIT_COMMIT})
    FetchContent_MakeAvailable(profkit)
else()
    find_package(profkit 1.0 REQUIRED)
endif()

add_executable(gate ../../../samples/embed/gate.c)
target_link_libraries(gate PRIVATE profkit::profkit)

add_executable(gate-static ../../../samples/embed/gate.c)
target_link_libraries(gate-static PRIVATE profkit::profkit_static)
