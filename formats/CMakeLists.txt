# File formats. They call nothing of the library, so both it and the command can link them.

add_library(ndops_npy OBJECT npy.cpp npy_dictionary.cpp)
target_include_directories(ndops_npy PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
ndops_add_part(ndops_npy)

add_library(ndops_draft OBJECT draft.cpp)
target_include_directories(ndops_draft PUBLIC "${PROJECT_SOURCE_DIR}")
ndops_add_part(ndops_draft)

find_path(NDOPS_JSON_INCLUDE nlohmann/json.hpp REQUIRED)
add_library(ndops_safetensors OBJECT safetensors.cpp)
target_include_directories(ndops_safetensors PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_include_directories(ndops_safetensors SYSTEM PRIVATE "${NDOPS_JSON_INCLUDE}")
ndops_add_part(ndops_safetensors)

# A header takes no time to speak of, and the JSON library's templates are large.
target_compile_options(ndops_safetensors PRIVATE -Os)

# Only the command reads archives, so the library needs neither minizip nor zlib. They are linked
# statically where that is possible, to leave the command's packages nothing more to carry.
if(NDOPS_TOOLS)
  find_path(NDOPS_MINIZIP_INCLUDE minizip/unzip.h REQUIRED)
  find_library(NDOPS_MINIZIP NAMES libminizip.a minizip REQUIRED)
  find_library(NDOPS_ZLIB NAMES libz.a z REQUIRED)

  add_library(ndops_npz OBJECT npz.cpp)
  target_include_directories(ndops_npz PUBLIC "${PROJECT_SOURCE_DIR}")
  target_include_directories(ndops_npz SYSTEM PRIVATE "${NDOPS_MINIZIP_INCLUDE}")
  target_link_libraries(ndops_npz PRIVATE "${NDOPS_MINIZIP}" "${NDOPS_ZLIB}")
endif()
