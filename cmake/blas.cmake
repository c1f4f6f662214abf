# blas/, and the vendor libraries that only it may name.

option(NDOPS_ONEDNN "Use oneDNN for float32 products and convolutions" ON)

# The OpenMP build shares our threads. Debian prefers the pthread build, whose pool fights them.
find_library(NDOPS_OPENBLAS NAMES openblaso openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_path(NDOPS_CBLAS_INCLUDE cblas.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)

# Only the header: OpenBLAS holds LAPACK itself, and liblapacke would load a second copy of it.
find_path(NDOPS_LAPACK_INCLUDE lapack.h PATH_SUFFIXES openblas REQUIRED)

file(GLOB_RECURSE blas_sources CONFIGURE_DEPENDS blas/*.cpp)
if(NOT NDOPS_ONEDNN)
  list(FILTER blas_sources EXCLUDE REGEX "/blas/onednn/")
endif()

add_library(ndops_blas OBJECT ${blas_sources})
target_include_directories(ndops_blas SYSTEM PRIVATE "${NDOPS_CBLAS_INCLUDE}" "${NDOPS_LAPACK_INCLUDE}")
target_link_libraries(ndops_blas PUBLIC ndops_private PRIVATE "${NDOPS_OPENBLAS}" OpenMP::OpenMP_CXX)

if(NDOPS_ONEDNN)
  find_library(NDOPS_DNNL dnnl REQUIRED)
  target_link_libraries(ndops_blas PRIVATE "${NDOPS_DNNL}")
  target_compile_definitions(ndops_blas PRIVATE NDOPS_ONEDNN)
endif()

get_filename_component(openblas_folder "${NDOPS_OPENBLAS}" DIRECTORY)
target_link_libraries(ndops PRIVATE "$<BUILD_INTERFACE:ndops_blas>")
set_property(TARGET ndops APPEND PROPERTY BUILD_RPATH "${openblas_folder}")
set_property(TARGET ndops APPEND PROPERTY INSTALL_RPATH "${openblas_folder}")
