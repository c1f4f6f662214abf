#include "tools/feeds.h"

#include <algorithm>
#include <set>

#include "tools/arrays.h"
#include "tools/literals.h"
#include "tools/op_text.h"

namespace ndops::cli {
namespace {

ndops_dtype dtypeOf(const ndops_port* port) {
  return port != nullptr && port->dtype != 0 ? port->dtype : NDOPS_FLOAT32;
}

bool isFloat(ndops_dtype dtype) {
  return dtype == NDOPS_FLOAT16 || dtype == NDOPS_BFLOAT16 || dtype == NDOPS_FLOAT32 ||
         dtype == NDOPS_FLOAT64;
}

/// Integers and bools are ones, since a mask of zeros would spare a model its work.
Array madeUpArray(const ShapedAs& like) {
  if (isFloat(like.dtype)) return randomArray(like.dtype, like.shape);

  const Array ones = zeros(NDOPS_BOOL, like.shape);
  std::fill_n(static_cast<bool*>(ndops_array_data(ones.get())), ndops_array_size(ones.get()), true);
  return converted(ones, like.dtype);
}

/// In the port's dtype, unless that loses fractions or wraps round.
Array literalFor(const ndops_port* port, const std::string& text) {
  Array array = literalArray(text);
  if (port == nullptr || port->dtype == 0 || port->dtype == NDOPS_UTF8) return array;

  Array typed = converted(array, port->dtype);
  const auto exactly = [](const Array& values) {
    return elementsOf(converted(values, NDOPS_FLOAT64), INT64_MAX);
  };
  if (!isFloat(port->dtype) && exactly(typed) != exactly(array)) {
    throw std::invalid_argument(std::string("the input '") + port->name + "' is " +
                                ndops_dtype_name(port->dtype) + ", which cannot hold " + text);
  }
  return typed;
}

}  // namespace

Feeds::Feeds(const Model& model, const Request& request)
    : ports_(entriesOf(ndops_model_inputs(model.get()))),
      takesShapes_(request.command == Command::Bench) {
  std::vector<std::string> unnamed;
  for (const std::string& word : request.inputs) {
    if (!addNamed(word) && !addArchive(word)) unnamed.push_back(word);
  }
  for (const std::string& source : unnamed) addNext(source);
  if (takesShapes_) makeUpTheRest(request.extents);

  for (auto& [name, feed] : feeds_) {
    const ndops_port* port = portNamed(name);
    const bool isSequence = port != nullptr && port->is_sequence;
    if (!isSequence && feed.arrays.size() > 1) {
      throw std::invalid_argument("the input '" + name + "' is given twice");
    }

    for (const Array& array : feed.arrays) feed.pointers.push_back(array.get());
    values_.push_back({name.c_str(), isSequence ? NDOPS_SEQUENCE : NDOPS_TENSOR,
                       feed.pointers.data(), feed.pointers.size()});
  }
}

std::vector<std::string> Feeds::texts() const {
  std::vector<std::string> texts;
  for (const auto& [name, feed] : feeds_) {
    for (const Array& array : feed.arrays) texts.push_back(name + ": " + textOf(array));
  }
  return texts;
}

const ndops_port* Feeds::portNamed(const std::string& name) const {
  const auto found = std::ranges::find(ports_, name, &ndops_port::name);
  return found != ports_.end() ? *found : nullptr;
}

/// Names and paths may both hold an equals sign. The model's own names come first, then files.
bool Feeds::addNamed(const std::string& word) {
  const auto port = std::ranges::find_if(ports_, [&](const ndops_port* each) {
    return word.starts_with(each->name + std::string("="));
  });
  const bool isKnown = port != ports_.end();
  const std::size_t end = isKnown ? std::string_view((*port)->name).size() : word.find('=');
  if (end == std::string::npos || (!isKnown && namesAFile(word))) return false;

  add(word.substr(0, end), word.substr(end + 1));
  return true;
}

/// A whole archive feeds the inputs that its keys name.
bool Feeds::addArchive(const std::string& word) {
  const std::vector<std::string> keys =
      isLiteral(word) ? std::vector<std::string>() : loader_.keysIn(word);
  if (keys.empty() || (keys.size() == 1 && portNamed(keys[0]) == nullptr)) return false;

  const std::string prefix = word + ':';
  for (const std::string& key : keys) feeds_[key].arrays.push_back(loader_.load(prefix + key));
  return true;
}

void Feeds::addNext(const std::string& source) {
  const auto port = std::ranges::find_if(
      ports_, [&](const ndops_port* each) { return !feeds_.contains(each->name); });
  if (port == ports_.end()) throw std::invalid_argument("'" + source + "' is one input too many");
  add((*port)->name, source);
}

void Feeds::add(const std::string& name, const std::string& source) {
  const ndops_port* port = portNamed(name);
  std::vector<Array>& arrays = feeds_[name].arrays;

  if (const auto like = takesShapes_ ? shapeIn(source, dtypeOf(port)) : std::nullopt) {
    arrays.push_back(madeUpArray(*like));
  } else {
    arrays.push_back(isLiteral(source) ? literalFor(port, source) : loader_.load(source));
  }
}

void Feeds::makeUpTheRest(const std::map<std::string, std::int64_t>& extents) {
  std::map<std::string, std::int64_t> known = extents;
  std::set<std::string> axisNames;
  for (const ndops_port* port : ports_) {
    const auto feed = feeds_.find(port->name);
    const std::vector<std::int64_t> given =
        feed != feeds_.end() ? extentsOf(feed->second.arrays[0]) : std::vector<std::int64_t>();

    for (int k = 0; k < port->rank; ++k) {
      if (*port->axis_names[k] == '\0') continue;
      axisNames.insert(port->axis_names[k]);
      if (std::ssize(given) == port->rank) known.try_emplace(port->axis_names[k], given[k]);
    }
  }
  for (const auto& [name, extent] : extents) {
    if (axisNames.contains(name)) continue;
    throw std::invalid_argument("no input has an axis '" + name + "'; the named ones are " +
                                (axisNames.empty() ? "none" : joined(axisNames)));
  }

  for (const ndops_port* port : ports_) {
    if (feeds_.contains(port->name) || port->is_optional) continue;
    if (port->rank < 0 || port->dtype == NDOPS_UTF8) {
      throw std::invalid_argument(std::string("the input '") + port->name +
                                  "' cannot be made up, since it is " + textOf(*port));
    }

    ShapedAs like = {dtypeOf(port), {port->shape, port->shape + port->rank}};
    for (int k = 0; k < port->rank; ++k) {
      if (like.shape[k] < 0)
        like.shape[k] = known.try_emplace(port->axis_names[k], 1).first->second;
    }
    feeds_[port->name].arrays.push_back(madeUpArray(like));
  }
}

}  // namespace ndops::cli
