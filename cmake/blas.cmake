# blas/, and the reference LAPACK on top of it, which is linked in and hidden.

# The plain liblapack.a may be a vendor's, or not position-independent.
find_library(NDOPS_LAPACK liblapack_pic.a REQUIRED)
find_path(NDOPS_LAPACK_INCLUDE lapack.h PATH_SUFFIXES lapacke REQUIRED)

file(GLOB_RECURSE blas_sources CONFIGURE_DEPENDS blas/*.cpp)
add_library(ndops_blas OBJECT ${blas_sources})
target_include_directories(ndops_blas SYSTEM PRIVATE "${NDOPS_LAPACK_INCLUDE}")
target_link_libraries(ndops_blas PUBLIC ndops_private PRIVATE "${NDOPS_LAPACK}")

ndops_add_part(ndops_blas)
target_link_options(ndops PRIVATE LINKER:--exclude-libs,ALL)
