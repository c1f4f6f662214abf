# CPack runs this on the files that it has staged. An archive gets the library's dependencies.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(prefix "${CPACK_TEMPORARY_DIRECTORY}")
set(bundle "${prefix}/bundle")
file(GLOB_RECURSE library "${prefix}/libndops.so.${CPACK_PACKAGE_VERSION}")
get_filename_component(libraries "${library}" DIRECTORY)

execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/bundle-libraries" "${library}" "${bundle}"
                COMMAND_ERROR_IS_FATAL ANY)

file(RENAME "${bundle}/libndops.so.${CPACK_PACKAGE_VERSION_MAJOR}" "${library}")
file(COPY "${bundle}/licenses" DESTINATION "${prefix}/share/doc/ndops")
file(GLOB dependencies "${bundle}/*.so*")
file(COPY ${dependencies} DESTINATION "${libraries}")
file(REMOVE_RECURSE "${bundle}")
