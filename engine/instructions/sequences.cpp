#include "engine/instructions/sequences.h"

#include "engine/instructions/call.h"
#include "ndops/strings.h"
#include "ndops/views.h"

namespace sd::engine {

NDArray concatenated(std::span<const NDArray> arrays, LongType axis, Session& session) {
  require(!arrays.empty(), "an empty sequence cannot be joined");

  std::vector<Value> values;
  std::vector<Input> inputs;
  values.reserve(arrays.size());
  for (const NDArray& array : arrays)
    inputs.push_back({&values.emplace_back(array.view()), nullptr});

  Value result;
  Call("concatenate", {.ints = {axis}}).run({inputs, {&result, 1}}, session);
  return result.tensor().view();
}

NDArray stacked(std::span<const NDArray> arrays, LongType axis, Session& session) {
  std::vector<NDArray> parts;
  for (const NDArray& array : arrays) {
    require(array.isSameShape(arrays[0]), "the arrays to stack must have one shape, got {} and {}",
            arrays[0].dims(), array.dims());
    parts.push_back(views::insertAxis(array, normalizeAxis(axis, array.rankOf() + 1)));
  }
  return concatenated(parts, axis, session);
}

NDArray rangeAlong(const NDArray& array, int axis, LongType start, LongType count) {
  if (!array.isS()) return views::slice(array, axis, start, count);

  // The offsets of a row-major array of bytes are the positions of its elements.
  const NDArray positions =
      views::slice(NDArray(nullptr, Shape(UINT8, array.dims())), axis, start, count);
  const LongType first = start * Shape(UINT8, array.dims()).strides()[axis];
  const strings::Reader reader(array);

  std::vector<std::string_view> texts;
  for (LongType k = 0; k < positions.lengthOf(); ++k) {
    texts.push_back(reader.texts()[first + positions.shape().offsetOf(k)]);
  }
  return strings::make(positions.dims(), texts);
}

NDArray elementAlong(const NDArray& array, int axis, LongType index) {
  const NDArray range = rangeAlong(array, normalizeAxis(axis, array.rankOf()), index, 1);
  return views::pick(range, axis, 0);
}

}  // namespace sd::engine
