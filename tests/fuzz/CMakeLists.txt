# libFuzzer programs, for the "fuzz" preset. docs/testing.md says how to run them.

add_executable(call_fuzzer call_fuzzer.cpp ../every_op/generic_test.cpp)
target_link_libraries(call_fuzzer PRIVATE ndops_harness ndops ndops_op_test_objects)
target_link_options(call_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(npy_fuzzer npy_fuzzer.cpp)
target_link_libraries(npy_fuzzer PRIVATE ndops_npy)
target_link_options(npy_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(safetensors_fuzzer safetensors_fuzzer.cpp)
target_link_libraries(safetensors_fuzzer PRIVATE ndops_safetensors)
target_link_options(safetensors_fuzzer PRIVATE -fsanitize=fuzzer)

# With the harness's operator new, which throws where that of ASan aborts.
add_executable(model_fuzzer model_fuzzer.cpp ../harness/allocations.cpp)
target_include_directories(model_fuzzer PRIVATE ..)
target_link_libraries(model_fuzzer PRIVATE ndops)
target_link_options(model_fuzzer PRIVATE -fsanitize=fuzzer)
