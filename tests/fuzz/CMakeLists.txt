# libFuzzer programs, for the "fuzz" preset. docs/testing.md says how to run them.

add_executable(call_fuzzer call_fuzzer.cpp ../every_op/generic_test.cpp)
target_link_libraries(call_fuzzer PRIVATE ndops_harness ndops ndops_op_test_objects)
target_link_options(call_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(npy_fuzzer npy_fuzzer.cpp ../../tools/npy/header.cpp ../../tools/npy/npy.cpp)
target_include_directories(npy_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_link_options(npy_fuzzer PRIVATE -fsanitize=fuzzer)
