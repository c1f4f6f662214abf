#pragma once

#include <span>
#include <vector>

#include "ndops/data_type.h"
#include "ndops/dim_span.h"
#include "ndops/error.h"
#include "ndops/export.h"

namespace sd::graph {

/// The four argument lists of a call: floats (libnd4j's T), integers (I), bools (B) and dtypes (D).
class NDOPS_API OpArguments {
 public:
  int numT() const { return static_cast<int>(floats_.size()); }
  int numI() const { return intArgs().size(); }
  int numB() const { return static_cast<int>(bools_.size()); }
  int numD() const { return static_cast<int>(dtypes_.size()); }

  /// Each throws if the argument is missing.
  double floatArg(int index) const { return at(floats_, index, "float"); }
  LongType intArg(int index) const { return at(intArgs(), index, "integer"); }
  bool boolArg(int index) const { return at(bools_, index, "bool"); }
  DataType dtypeArg(int index) const { return at(dtypes_, index, "dtype"); }

  /// Each gives `fallback` if the argument is missing.
  double floatArg(int index, double fallback) const {
    return index < numT() ? floatArg(index) : fallback;
  }
  LongType intArg(int index, LongType fallback) const {
    return index < numI() ? intArg(index) : fallback;
  }
  bool boolArg(int index, bool fallback) const {
    return index < numB() ? boolArg(index) : fallback;
  }
  DataType dtypeArg(int index, DataType fallback) const {
    return index < numD() ? dtypeArg(index) : fallback;
  }

  std::span<const double> floatArgs() const { return floats_; }

  DimSpan intArgs() const {
    if (narrowIntsLent_) [[unlikely]] {
      widenInts();
    }
    return ints_;
  }

  /// Behind INT_ARG. Throws if the value does not fit, where libnd4j would cut it.
  int narrowIntArg(int index) const;

  /// A pointer and a count replace a list. Dtype codes are checked.
  void setTArguments(const double* values, int count);
  void setIArguments(const LongType* values, int count);
  void setBArguments(const bool* values, int count);
  void setDArguments(const DataType* values, int count);

  /// As in libnd4j, a vector is appended, except that of dtypes.
  void setTArguments(const std::vector<double>& values);
  void setIArguments(const std::vector<LongType>& values);
  void setBArguments(const std::vector<bool>& values);
  void setDArguments(const std::vector<DataType>& values);

  /// The lists themselves, to read or change. libnd4j's integers have 32 bits, so getIArguments
  /// throws if one does not fit.
  std::vector<double>* getTArguments() { return &floats_; }
  std::vector<int>* getIArguments();
  std::vector<bool>* getBArguments() { return &bools_; }
  std::vector<DataType>* getDArguments() { return &dtypes_; }

  OpArguments& operator=(const OpArguments&) = default;

 protected:
  OpArguments();
  ~OpArguments();

 private:
  template <class List>
  static auto at(const List& list, int index, const char* kind)
      -> std::remove_cvref_t<decltype(list[0])> {
    const int count = static_cast<int>(list.size());
    require(index >= 0 && index < count, "{} argument {} is missing: {} given", kind, index, count);
    return list[index];
  }

  void widenInts() const;

  std::vector<double> floats_;
  std::vector<bool> bools_;
  std::vector<DataType> dtypes_;

  // Once getIArguments has lent out the 32-bit list, it is that list that counts.
  mutable std::vector<LongType> ints_;
  std::vector<int> narrowInts_;
  bool narrowIntsLent_ = false;
};

}  // namespace sd::graph
