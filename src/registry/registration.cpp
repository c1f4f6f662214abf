// How the ops of the library and of plugins get from their static initialisers into the table.
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "errors/last_error.h"
#include "errors/message.h"
#include "logging/log.h"
#include "ndops/op_macros.h"
#include "ndops/op_registrator.h"
#include "registry/op_table.h"

namespace sd::ops {

/// An op that some library has offered. All are remembered: a library's initialisers run only once,
/// but one that was refused may be loaded again with a request to take over.
class Registration {
 public:
  Registration(int abi, bool builtIn, const char* name, detail::OpFactory factory)
      : abi_(abi), factory_(factory), library_(builtIn ? nullptr : pinLibraryOf(factory)) {
    names_.emplace_back(name);
    if (abi != NDOPS_PLUGIN_ABI) return;

    op_ = factory();
    op_->isBuiltIn_ = builtIn;
  }

  /// Guarded by the table's mutex, as is everything below.
  static std::deque<Registration>& all() {
    static auto* const registrations = new std::deque<Registration>;
    return *registrations;
  }

  static Registration& madeBy(detail::OpFactory factory) {
    const auto found = std::find_if(all().rbegin(), all().rend(),
                                    [&](const auto& each) { return each.factory_ == factory; });
    require(found != all().rend(), "a synonym or description belongs to no registered op");
    return *found;
  }

  bool comesFrom(const link_map* library) const { return library_ == library; }

  /// Throws unless the op can be published.
  void check(bool takeOver) const {
    require(op_ != nullptr,
            "the op '{}' was compiled for plugin ABI {}, but this library has ABI {}: compile the "
            "plugin again",
            names_[0], abi_, NDOPS_PLUGIN_ABI);
    if (takeOver) return;

    for (const std::string& name : names_) {
      const OpTable::Entry* present = OpTable::instance().find(hashOfName(name));
      require(present == nullptr || present->op == op_,
              "the op name '{}' is taken: to replace that op, load the plugin with takeover", name);
    }
  }

  void publish() {
    for (const std::string& name : names_) OpTable::instance().assign(name, op_);
    isPublished_ = true;
  }

  void addSynonym(const char* synonym) {
    names_.emplace_back(synonym);
    if (!isPublished_) return;

    check(false);
    publish();
  }

  void setDescription(void (*describe)(OpDescription&)) {
    if (op_ != nullptr) op_->describe_ = describe;
  }

 private:
  /// Keeps the library that holds `factory` in memory, whatever its loader does later.
  static const link_map* pinLibraryOf(detail::OpFactory factory) {
    Dl_info info;
    void* found = nullptr;
    dladdr1(reinterpret_cast<void*>(factory), &info, &found, RTLD_DL_LINKMAP);

    const auto* library = static_cast<const link_map*>(found);
    if (library != nullptr) dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return library;
  }

  int abi_;
  detail::OpFactory factory_;
  const link_map* library_;
  DeclarableOp* op_ = nullptr;
  std::vector<std::string> names_;
  bool isPublished_ = false;
};

namespace {

/// Set while loadPlugin is inside dlopen on this thread, which then collects instead of publishing.
thread_local std::vector<Registration*>* collected = nullptr;

/// A static initialiser has no caller to throw to, so a failure goes to the error channel.
template <class Step>
bool reported(const Step& step) noexcept {
  try {
    step();
    return true;
  } catch (...) {
    last_error::setFromException();
    return false;
  }
}

}  // namespace

bool detail::registerOp(int abi, bool builtIn, const char* name, OpFactory factory) noexcept {
  return reported([&] {
    Registration offered(abi, builtIn, name, factory);

    const std::lock_guard lock(OpTable::instance().mutex);
    Registration& registration = Registration::all().emplace_back(std::move(offered));
    if (collected != nullptr) {
      collected->push_back(&registration);
    } else {
      registration.check(false);
      registration.publish();
    }
  });
}

bool detail::registerSynonym(const char* synonym, OpFactory factory) noexcept {
  return reported([&] {
    const std::lock_guard lock(OpTable::instance().mutex);
    Registration::madeBy(factory).addSynonym(synonym);
  });
}

bool detail::registerDescription(void (*describe)(OpDescription&), OpFactory factory) noexcept {
  return reported([&] {
    const std::lock_guard lock(OpTable::instance().mutex);
    Registration::madeBy(factory).setDescription(describe);
  });
}

void loadPlugin(const std::string& path, bool takeOver) {
  require(!path.empty(), "the path of a plugin is empty");

  // Without a slash, dlopen would search the system's folders and not the current one.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;

  std::vector<Registration*> offered;
  std::vector<Registration*>* const outer = std::exchange(collected, &offered);
  void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  collected = outer;
  if (handle == nullptr) fail("cannot load the plugin '{}': {}", path, dlerror());

  link_map* library = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  {
    const std::lock_guard lock(OpTable::instance().mutex);
    if (offered.empty()) {
      for (Registration& earlier : Registration::all()) {
        if (earlier.comesFrom(library)) offered.push_back(&earlier);
      }
    }

    require(!offered.empty(), "the library '{}' defines no ops", path);
    for (const Registration* registration : offered) registration->check(takeOver);
    for (Registration* registration : offered) registration->publish();
  }
  logging::write(logging::Level::Info, message("loaded {} ops from {}", offered.size(), path));
}

}  // namespace sd::ops
