#pragma once

#include <optional>

#include "threads/team.h"

namespace sd::blas {

/// Held around a call of CBLAS, LAPACK or oneDNN, which take their thread count from OpenMP.
class VendorCall {
 public:
  enum class Threads { One, Team };

  explicit VendorCall(Threads threads = Threads::One);
  VendorCall(const VendorCall&) = delete;
  VendorCall& operator=(const VendorCall&) = delete;
  ~VendorCall();

 private:
  std::optional<Team> team_;
  int hostThreadCount_;
};

}  // namespace sd::blas
