#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/instructions/instruction.h"
#include "ndops/function_ref.h"

namespace sd::engine {

/// A tensor that is known before any run. A large one exists only once: in its file while the model
/// loads, and then as an array or in the form that it was packed into. Whoever needs it in another
/// form gets it from there. Any number of threads may use it.
class Constant {
 public:
  /// Where the elements can be had, other than in an array.
  class Store {
   public:
    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    virtual ~Store() = default;

    /// Fills `rows`, a row-major array, with the part that starts at index `first` of axis 0.
    virtual void read(LongType first, const NDArray& rows) const = 0;
  };

  /// Up to so many elements, it always keeps its array.
  static constexpr LongType kMostSmall = 4096;

  explicit Constant(NDArray&& array);

  /// `file` serves until leaveFile().
  Constant(const Shape& shape, std::shared_ptr<const Store> file);

  const Shape& shape() const { return shape_; }
  bool isSmall() const { return shape_.length() <= kMostSmall; }
  bool isPacked() const;

  /// Of a packed one, a copy that lasts for as long as someone holds it.
  std::shared_ptr<const Value> value() const;

  /// Along axis 0. It is a view or a copy.
  NDArray rows(LongType first, LongType count) const;

  /// The form that `key` names, which is made if no one holds it.
  template <class Form>
  std::shared_ptr<const Form> packed(const std::string& key,
                                     FunctionRef<std::shared_ptr<const Form>()> pack) const {
    return std::static_pointer_cast<const Form>(packedStore(key, pack));
  }

  void leaveFile() const;

 private:
  using StorePointer = std::shared_ptr<const Store>;

  StorePointer packedStore(const std::string& key, FunctionRef<StorePointer()> pack) const;

  /// One of the two, or both.
  std::pair<std::shared_ptr<const Value>, StorePointer> arrayAndStore() const;

  Shape shape_;
  mutable std::shared_ptr<const Value> held_;
  mutable std::weak_ptr<const Value> lent_;
  mutable StorePointer store_;
  mutable bool isPacked_ = false;
  mutable std::vector<std::pair<std::string, std::weak_ptr<const Store>>> forms_;
};

}  // namespace sd::engine
