# A program of its own, so that it can be built with the activations alone, as "races" does.
add_executable(plugin_tests plugins_test.cpp)
target_link_libraries(plugin_tests PRIVATE ndops_harness ndops GTest::gmock_main ${CMAKE_DL_LIBS})
add_test(NAME plugins COMMAND plugin_tests --gtest_brief=1)

# One source gives the three plugins that plugins_test.cpp loads.
set(PLAIN_settings "")
set(RIVAL_settings NDOPS_TEST_RIVAL)
set(FOREIGN_settings NDOPS_PLUGIN_ABI=999)

foreach(kind PLAIN RIVAL FOREIGN)
  string(TOLOWER ${kind}_plugin plugin)
  add_library(${plugin} MODULE halving.cpp)
  target_link_libraries(${plugin} PRIVATE ndops)
  target_compile_definitions(${plugin} PRIVATE ${${kind}_settings})
  target_compile_options(${plugin} PRIVATE -O0)
  set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  add_dependencies(plugin_tests ${plugin})
  target_compile_definitions(plugin_tests PRIVATE NDOPS_${kind}_PLUGIN="$<TARGET_FILE:${plugin}>")
endforeach()
