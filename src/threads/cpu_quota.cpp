#include "threads/cpu_quota.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "ndops/dims.h"

namespace sd {
namespace {

using std::filesystem::path;

/// cgroup v2 has "QUOTA PERIOD" or "max PERIOD" in one file; v1 has two files, and -1 for no limit.
std::optional<int> quotaOfGroup(const path& group) {
  LongType quota = 0;
  LongType period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(divideRoundingUp(quota, period));
}

}  // namespace

std::optional<int> cpuQuota(const path& root) {
  std::optional<int> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");

  // Lines are ID:CONTROLLERS:PATH, with no controllers under v2.
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, group)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }

    // The kernel may list the controllers in another order than the name of their mount.
    for (const char* mount : {controllers.c_str(), "cpu,cpuacct", "cpu"}) {
      // Every ancestor's limit applies too. In a container only the topmost may be visible.
      path folder = root / "sys/fs/cgroup" / mount;
      for (const path& part : path(group)) {
        folder /= part.relative_path();
        if (const auto quota = quotaOfGroup(folder)) {
          tightest = std::min(*quota, tightest.value_or(*quota));
        }
      }
      if (controllers.empty()) break;
    }
  }
  return tightest;
}

}  // namespace sd
