#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "ndops/model.h"
#include "ndops/ndops.h"

namespace sd::c_api {

/// Some ndops_ports, with the lists that they point to.
class Ports {
 public:
  explicit Ports(const std::vector<ModelPort>& ports) {
    for (const ModelPort& port : ports) {
      std::vector<std::int64_t>& extents = extents_.emplace_back();
      std::vector<const char*>& names = names_.emplace_back();
      for (std::size_t k = 0; port.shape && k < port.shape->size(); ++k) {
        extents.push_back((*port.shape)[k].extent);
        names.push_back((*port.shape)[k].name.c_str());
      }
      pointers_.push_back(&ports_.emplace_back(
          ndops_port{port.name.c_str(), port.dtype.value_or(INHERIT),
                     port.shape ? static_cast<int>(extents.size()) : -1, extents.data(),
                     names.data(), port.isSequence, port.isOptional}));
    }
    pointers_.push_back(nullptr);
  }

  const ndops_port* const* list() const { return pointers_.data(); }

 private:
  std::deque<std::vector<std::int64_t>> extents_;
  std::deque<std::vector<const char*>> names_;
  std::deque<ndops_port> ports_;
  std::vector<const ndops_port*> pointers_;
};

}  // namespace sd::c_api
