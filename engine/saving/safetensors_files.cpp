#include "engine/saving/safetensors_files.h"

#include <algorithm>
#include <cstring>

#include "arrays/lasting_memory.h"
#include "engine/saving/elements.h"
#include "formats/draft.h"
#include "formats/mapped_file.h"

namespace sd::engine {
namespace {

namespace safetensors = ndops::safetensors;

NDArray arrayOf(const safetensors::Tensor& tensor, const ndops::MappedFile& file) {
  const std::vector<LongType> dims(tensor.shape.begin(), tensor.shape.end());
  NDArray array = newLastingArray(Shape(static_cast<DataType>(tensor.dtype()), dims));
  file.copy(tensor.data, array.bytes());

  if (array.dataType() == BOOL) {
    std::replace_if(
        array.bytes(), array.bytes() + tensor.data.size(),
        [](std::byte flag) { return flag != std::byte{0}; }, std::byte{1});
  }
  return array;
}

}  // namespace

NamedArrays readSafetensors(const std::filesystem::path& file,
                            FunctionRef<bool(const safetensors::Tensor&)> wants) try {
  const ndops::MappedFile mapped(file);
  safetensors::Contents contents = safetensors::parse(mapped.bytes());
  std::erase_if(contents.tensors, [&](const auto& tensor) { return !wants(tensor); });

  NamedArrays result = {.metadata = std::move(contents.metadata)};
  result.arrays.reserve(contents.tensors.size());
  for (const safetensors::Tensor& tensor : contents.tensors) {
    result.arrays.emplace_back(tensor.name, arrayOf(tensor, mapped));
  }
  return result;
} catch (const std::runtime_error& error) {
  fail("cannot read '{}': {}", file.string(), error.what());
} catch (const Error& error) {
  fail("cannot read '{}': {}", file.string(), error.what());
}

void writeSafetensors(const std::filesystem::path& file, const NamedConstants& constants,
                      const safetensors::Metadata& metadata) try {
  safetensors::Contents contents = {{}, metadata};
  for (const auto& [name, constant] : constants) {
    const Shape& shape = constant->shape();
    Dims dims = shape.isShapeless() ? Dims{0} : Dims(shape.dims());
    contents.tensors.push_back(safetensors::tensorOf(
        name, static_cast<ndops_dtype>(shape.dataType()), {dims.begin(), dims.end()}));
  }
  const safetensors::Header header = safetensors::headerFor(contents);

  ndops::Draft draft(std::filesystem::absolute(file));
  draft.append(header.bytes);
  for (const std::size_t k : header.order) {
    writeElements(*constants[k].second, [&](std::string_view piece) { draft.append(piece); });
  }
  draft.finish();
  draft.commit();
} catch (const std::runtime_error& error) {
  fail("cannot write '{}': {}", file.string(), error.what());
}

}  // namespace sd::engine

namespace sd {

NamedArrays readSafetensors(const std::filesystem::path& file) {
  return engine::readSafetensors(file, [](const ndops::safetensors::Tensor&) { return true; });
}

void writeSafetensors(const std::filesystem::path& file, const NamedArrays& contents) {
  engine::NamedConstants constants;
  for (const auto& [name, array] : contents.arrays) {
    require(array.hasValidMemory(), "the array '{}' has no valid memory", name);
    constants.emplace_back(name, std::make_shared<const engine::Constant>(array.view()));
  }
  engine::writeSafetensors(file, constants, contents.metadata);
}

}  // namespace sd
