include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/ndops")

install(TARGETS ndops EXPORT ndops)
install(DIRECTORY include/ "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

execute_process(COMMAND "${PROJECT_SOURCE_DIR}/cmake/copy-licences" "${PROJECT_BINARY_DIR}/licenses"
                COMMAND_ERROR_IS_FATAL ANY)
install(DIRECTORY "${PROJECT_BINARY_DIR}/licenses" TYPE DOC)

set(pkgconfig_names ndops ndops-c)
if(TARGET ndops_static)
  install(TARGETS ndops_static EXPORT ndops)
  list(APPEND pkgconfig_names ndops-static)
  list(JOIN ndops_static_needs " " static_flags)
endif()

install(EXPORT ndops NAMESPACE ndops:: FILE ndopsConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(ndopsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/ndopsConfigVersion.cmake" DESTINATION "${package_folder}")

# Paths relative to the file itself, so that an installed tree can be moved.
file(RELATIVE_PATH pkgconfig_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_PREFIX}")
foreach(name IN LISTS pkgconfig_names)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

# The packages, which `make packages` builds.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
  set(CPACK_PACKAGE_FILE_NAME "ndops-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_PACKAGE_CONTACT "The ndops project")
  set(CPACK_PACKAGE_DESCRIPTION "The library, its C and C++ headers, and the ndops command.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/bundle-archive.cmake")

  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  include(CPack)
endif()
