# One source gives the three plugins that plugins_test.cpp loads.
set(PLAIN_settings "")
set(RIVAL_settings NDOPS_TEST_RIVAL)
set(FOREIGN_settings NDOPS_PLUGIN_ABI=999)

foreach(kind PLAIN RIVAL FOREIGN)
  string(TOLOWER ${kind}_plugin plugin)
  add_library(${plugin} MODULE plugins/halving.cpp)
  target_link_libraries(${plugin} PRIVATE ndops)
  target_compile_definitions(${plugin} PRIVATE ${${kind}_settings})
  target_compile_options(${plugin} PRIVATE -O0)
  set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  add_dependencies(api_tests ${plugin})
  target_compile_definitions(api_tests PRIVATE NDOPS_${kind}_PLUGIN="$<TARGET_FILE:${plugin}>")
endforeach()
