# The test programs. All but large_tests are the quick set that ctest runs.

find_package(GTest REQUIRED)

# Test code is mostly run once, so it compiles for less time than optimising it would save.
add_library(ndops_test_settings INTERFACE)
target_include_directories(ndops_test_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(ndops_test_settings INTERFACE -O0)
target_link_libraries(ndops_test_settings INTERFACE GTest::gtest)
if(NDOPS_SANITIZERS)
  target_compile_definitions(ndops_test_settings INTERFACE NDOPS_SANITIZED)
endif()

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(ndops_harness OBJECT ${harness_sources})
target_link_libraries(ndops_harness PUBLIC ndops_test_settings)
target_include_directories(ndops_harness PUBLIC "${PROJECT_SOURCE_DIR}/include")
set_source_files_properties(${harness_sources} PROPERTIES COMPILE_OPTIONS -O1)

file(GLOB generic_sources CONFIGURE_DEPENDS every_op/*.cpp)
add_executable(op_tests ${generic_sources})
target_include_directories(op_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(op_tests PRIVATE ndops_harness ndops ndops_op_test_objects)

# In two halves, which ctest can run side by side.
foreach(half 0 1)
  add_test(NAME ops_${half} COMMAND op_tests --gtest_brief=1)
  set_tests_properties(ops_${half} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half}")
endforeach()

# The families' tests and samples. The fuzzer and the sweep benchmark use the samples too.
add_library(ndops_op_test_objects INTERFACE)
foreach(family IN LISTS ndops_families)
  file(GLOB sources CONFIGURE_DEPENDS ops/${family}/*.cpp)
  if(sources)
    add_library(${family}_tests OBJECT ${sources})
    target_link_libraries(${family}_tests PRIVATE ndops_harness)
    target_sources(ndops_op_test_objects INTERFACE "$<TARGET_OBJECTS:${family}_tests>")
    set_target_properties(${family}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endforeach()

# The runtime's insides are hidden in the library, so this program is linked from its parts.
file(GLOB runtime_test_sources CONFIGURE_DEPENDS runtime/*.cpp kernels/*.cpp blas/*.cpp libnd4j/*.cpp)
add_executable(runtime_tests ${runtime_test_sources})
target_link_libraries(runtime_tests PRIVATE ndops_harness ndops_runtime ndops_blas ndops_npy ndops_onnx ndops_engine
                      ndops_draft ndops_safetensors GTest::gtest_main)
set_target_properties(runtime_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME runtime COMMAND runtime_tests --gtest_brief=1)

# As any foreign caller, it declares the handles of libnd4j's ABI as void*.
target_compile_options(runtime_tests PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

if("activations" IN_LIST ndops_families AND NOT NDOPS_OPS)
  add_subdirectory(plugins)
endif()

# What follows calls ops of many families.
if(NDOPS_FAMILIES OR NDOPS_OPS)
  return()
endif()

# The library as its callers and hosts see it.
file(GLOB api_sources CONFIGURE_DEPENDS c_api/*.cpp dialect/*.cpp graph/*.cpp host/*.cpp)
add_executable(api_tests ${api_sources})
target_include_directories(api_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(api_tests PRIVATE ndops_harness ndops GTest::gmock_main ${CMAKE_DL_LIBS})
set_target_properties(api_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME api COMMAND api_tests --gtest_brief=1)

# OpenMP may grant fewer threads than it is asked for.
foreach(limit OMP_THREAD_LIMIT=2 OMP_MAX_ACTIVE_LEVELS=0)
  add_test(NAME ${limit} COMMAND api_tests --gtest_brief=1 --gtest_filter=Host.MayCall*)
  set_tests_properties(${limit} PROPERTIES ENVIRONMENT ${limit})
endforeach()

add_executable(reload_test reload/reload_test.cpp)
target_include_directories(reload_test PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(reload_test PRIVATE NDOPS_LIBRARY="$<TARGET_FILE:ndops>")
target_link_libraries(reload_test PRIVATE ndops_test_settings GTest::gtest_main ${CMAKE_DL_LIBS})
add_dependencies(reload_test ndops)
add_test(NAME reload COMMAND reload_test --gtest_brief=1)

# Arrays of more than 2^31 elements, and a million calls: `make test-large`.
file(GLOB large_sources CONFIGURE_DEPENDS large/*.cpp)
add_executable(large_tests EXCLUDE_FROM_ALL ${large_sources})
target_link_libraries(large_tests PRIVATE ndops_harness ndops GTest::gtest_main)

add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-exports" "$<TARGET_FILE:ndops>")

if(NDOPS_TOOLS)
  add_test(NAME reference COMMAND op_reference --check "${PROJECT_SOURCE_DIR}/docs/ops")
endif()

if(NDOPS_SANITIZERS MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()

if(NDOPS_EXAMPLES)
  add_test(NAME demo COMMAND demo "$<TARGET_FILE:ndops>")
  set_tests_properties(demo PROPERTIES PASS_REGULAR_EXPRESSION "selu +-1.5202 +-0.6918 +0.0000")
  add_test(NAME training COMMAND train)
endif()
