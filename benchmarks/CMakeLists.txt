# A Google Benchmark program for each source file: bin/benchmark_NAME.

find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(benchmark_${name} "${source}")
  target_link_libraries(benchmark_${name} PRIVATE benchmark::benchmark_main)

  # That one opens libnd4j too, whose functions have the same names as ours.
  if(NOT name STREQUAL "call_overhead")
    target_link_libraries(benchmark_${name} PRIVATE ndops)
  endif()
endforeach()

target_include_directories(benchmark_narrow_weights PRIVATE "${PROJECT_SOURCE_DIR}")

add_dependencies(benchmark_call_overhead ndops)
target_sources(benchmark_call_overhead PRIVATE ../tests/harness/allocations.cpp)
target_include_directories(benchmark_call_overhead PRIVATE ../tests)
target_compile_definitions(benchmark_call_overhead PRIVATE NDOPS_LIBRARY="$<TARGET_FILE:ndops>")
target_link_libraries(benchmark_call_overhead PRIVATE ${CMAKE_DL_LIBS})

# Every op against libnd4j. The calls come from the tests' samples.
if(NDOPS_TESTS)
  add_executable(sweep EXCLUDE_FROM_ALL
    sweep/abi_library.cpp sweep/main.cpp ../tests/every_op/generic_test.cpp)
  target_compile_definitions(sweep PRIVATE NDOPS_LIBRARY="$<TARGET_FILE:ndops>")
  target_link_libraries(sweep PRIVATE ndops_harness ndops ndops_op_test_objects ${CMAKE_DL_LIBS})
endif()

add_library(machine_limits MODULE EXCLUDE_FROM_ALL compare/limits.cpp)
target_include_directories(machine_limits PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(machine_limits PRIVATE -march=native -ffp-contract=fast)
target_link_libraries(machine_limits PRIVATE OpenMP::OpenMP_CXX)
