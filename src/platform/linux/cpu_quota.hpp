// How many cores' worth of time Linux's control groups allow a process.
#pragma once

#include <optional>
#include <string>

namespace shaderc_cook {

/// The tightest quota, rounded up, of the process's group and those above it, in either version of cgroups.
/// `membership` is a file in the form of /proc/self/cgroup, and `mounts` the folder in which the groups appear.
std::optional<unsigned> cores_in_quota(const std::string& membership = "/proc/self/cgroup",
                                       const std::string& mounts = "/sys/fs/cgroup");

}  // namespace shaderc_cook
