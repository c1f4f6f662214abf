// A model's inputs, from the words of the command line.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/loading.h"
#include "tools/request.h"

namespace ndops::cli {

class Feeds {
 public:
  /// For `bench` a source may be a shape, and the inputs that are left out are made up.
  Feeds(const Model& model, const Request& request);

  const std::vector<ndops_value>& values() const { return values_; }

  /// Such as "ids: int64 [1, 8]", for each array.
  std::vector<std::string> texts() const;

 private:
  struct Feed {
    std::vector<Array> arrays;
    std::vector<ndops_array*> pointers;
  };

  const ndops_port* portNamed(const std::string& name) const;
  bool addNamed(const std::string& word);
  bool addArchive(const std::string& word);
  void addNext(const std::string& source);
  void add(const std::string& name, const std::string& source);
  void makeUpTheRest(const std::map<std::string, std::int64_t>& extents);

  /// The model's, which may go once the feeds are made.
  std::span<const ndops_port* const> ports_;
  bool takesShapes_;
  Loader loader_;
  std::map<std::string, Feed> feeds_;
  std::vector<ndops_value> values_;
};

}  // namespace ndops::cli
