# Three programs: the ops through the public API, the runtime's insides, and a host that dlopens.

find_package(GTest REQUIRED)

# Test code is mostly run once, so it compiles for less time than optimising it would save.
add_library(ndops_test_settings INTERFACE)
target_include_directories(ndops_test_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(ndops_test_settings INTERFACE -O0)
target_link_libraries(ndops_test_settings INTERFACE GTest::gtest)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(ndops_harness OBJECT ${harness_sources})
target_link_libraries(ndops_harness PUBLIC ndops_test_settings)
target_include_directories(ndops_harness PUBLIC "${PROJECT_SOURCE_DIR}/include")
set_source_files_properties(${harness_sources} PROPERTIES COMPILE_OPTIONS -O1)

file(GLOB generic_sources CONFIGURE_DEPENDS every_op/*.cpp)
add_executable(op_tests ${generic_sources})
target_link_libraries(op_tests PRIVATE ndops_harness ndops)
add_test(NAME ops COMMAND op_tests --gtest_brief=1)

set(header_owner "")
foreach(family IN LISTS ndops_families)
  file(GLOB sources CONFIGURE_DEPENDS ops/${family}/*.cpp)
  if(sources)
    add_library(${family}_tests OBJECT ${sources})
    target_link_libraries(${family}_tests PRIVATE ndops_harness)
    target_link_libraries(op_tests PRIVATE ${family}_tests)
    ndops_share_headers(${family}_tests harness/op_test.h header_owner)
  endif()
endforeach()

# The runtime's insides are hidden in the library, so this program is linked from its parts.
file(GLOB runtime_test_sources CONFIGURE_DEPENDS runtime/*.cpp kernels/*.cpp libnd4j/*.cpp)
add_executable(runtime_tests ${runtime_test_sources})
target_link_libraries(runtime_tests PRIVATE ndops_harness ndops_runtime GTest::gtest_main)
set(header_owner "")
ndops_share_headers(runtime_tests harness/op_test.h header_owner)
add_test(NAME runtime COMMAND runtime_tests --gtest_brief=1)
