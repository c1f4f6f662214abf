# Compiles with what install-toolchain has put into build-portable/toolchain.

get_filename_component(toolchain "${CMAKE_CURRENT_LIST_DIR}/../../build-portable/toolchain" ABSOLUTE)

set(CMAKE_C_COMPILER "${toolchain}/compiler/bin/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "${toolchain}/compiler/bin/x86_64-conda-linux-gnu-g++")

# The other dependencies are headers and static libraries. They stay the distribution's, which the
# tests have run with, but its headers must come after those of the old glibc.
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include")

# What is taken from the static C++ runtime must not replace the shared one's for anyone else.
set(link_flags "-L\"${toolchain}/link\" -Wl,--exclude-libs,ALL")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${link_flags} -Wl,-rpath-link,\"${toolchain}/compiler/lib\"")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${link_flags}")

# The search path shows bundle-libraries the toolchain's OpenMP, and is then replaced.
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${link_flags} -Wl,-rpath,\"${toolchain}/compiler/lib\"")
