profkit_test(test_fuzz_corpus replay.c)
target_link_libraries(test_fuzz_corpus PRIVATE profkit_objects trust_support)

# Only the script "run" builds this, with clang.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer fuzzer.c)
    target_link_libraries(fuzzer PRIVATE profkit_objects trust_support)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
