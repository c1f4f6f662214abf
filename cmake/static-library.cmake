# libndops.a, from the objects that libndops.so is linked from.

get_target_property(parts ndops NDOPS_PARTS)
list(TRANSFORM parts REPLACE ".+" "$<FILTER:$<TARGET_OBJECTS:\\0>,EXCLUDE,cmake_pch>"
     OUTPUT_VARIABLE objects)

set(merged "${PROJECT_BINARY_DIR}/generated/ndops.o")
add_custom_command(OUTPUT "${merged}"
  COMMAND "${CMAKE_COMMAND}" -E env
          "CXX=${CMAKE_CXX_COMPILER}" "NM=${CMAKE_NM}" "OBJCOPY=${CMAKE_OBJCOPY}"
          "${PROJECT_SOURCE_DIR}/cmake/merge-objects" "${merged}" ${objects} "${NDOPS_LAPACK}"
  DEPENDS cmake/merge-objects cmake/exports.map ${parts} ${objects} "${NDOPS_LAPACK}"
  COMMENT "Merging the objects of libndops.a"
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(ndops_static STATIC "${merged}")
add_library(ndops::static ALIAS ndops_static)
get_target_property(include_folders ndops INTERFACE_INCLUDE_DIRECTORIES)
set_target_properties(ndops_static PROPERTIES
  OUTPUT_NAME ndops
  EXPORT_NAME static
  LINKER_LANGUAGE CXX
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
  INTERFACE_INCLUDE_DIRECTORIES "${include_folders}"
  INTERFACE_COMPILE_FEATURES cxx_std_20)

# By name, so that C programs link too, and with the OpenMP of our compiler whichever theirs is.
# nodelete is for a host that is itself a shared library: see libndops.so.
set(ndops_static_needs ${OpenMP_CXX_LIB_NAMES} stdc++ m ${CMAKE_DL_LIBS} pthread)
list(REMOVE_DUPLICATES ndops_static_needs)
list(TRANSFORM ndops_static_needs PREPEND -l)
list(APPEND ndops_static_needs -Wl,-z,nodelete)
target_link_libraries(ndops_static INTERFACE ${ndops_static_needs})

# Whoever has built the target `ndops` can install.
add_dependencies(ndops ndops_static)
