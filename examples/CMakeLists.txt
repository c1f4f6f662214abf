# The folders of the other languages are projects of their own, built against an installed copy.

add_executable(demo demo.c)
target_include_directories(demo PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(demo PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(demo ndops)

add_executable(train train.c)
target_link_libraries(train PRIVATE ndops)

# A node's unused lists are left out, and so are zero.
target_compile_options(train PRIVATE -Wno-missing-field-initializers)

add_subdirectory(plugin)

# Clang links the C++ half of a sanitizer's runtime only into C++ programs.
if(NDOPS_SANITIZERS)
  set_target_properties(demo train PROPERTIES LINKER_LANGUAGE CXX)
endif()
