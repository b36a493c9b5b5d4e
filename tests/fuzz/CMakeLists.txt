lazzi_tests(lz_host)

# tools/fuzz builds this with clang. libFuzzer has the main function, and the helpers the rest.
add_executable(fuzzer EXCLUDE_FROM_ALL entry.c)
target_link_libraries(fuzzer PRIVATE fuzz_test_helpers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
