#include "runner/sandbox/shim/link_reader.h"

#include <mntent.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>

namespace faultline::shim {
namespace {

constexpr std::size_t kMaxCacheBytes = 16 << 20;
constexpr std::size_t kEntryOverheadBytes = 128;

}  // namespace

LinkReader::LinkReader() {
  FILE* mounts = setmntent("/proc/self/mounts", "re");
  if (mounts == nullptr) {
    writable_mounts_.emplace_back("/");
    return;
  }
  while (const mntent* mount = getmntent(mounts)) {
    if (hasmntopt(mount, MNTOPT_RO) != nullptr) continue;
    std::string& point = writable_mounts_.emplace_back(mount->mnt_dir);
    if (!point.ends_with('/')) point.push_back('/');
  }
  endmntent(mounts);
}

const LinkReader::Entry& LinkReader::Read(const std::string& path) {
  if (const auto known = cache_.find(path); known != cache_.end()) return known->second;

  std::array<char, PATH_MAX> target;
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  latest_.exists = size > 0 || (errno != ENOENT && errno != ENOTDIR);
  latest_.target.assign(target.data(), std::max<ssize_t>(size, 0));
  if (cache_bytes_ < kMaxCacheBytes && !MayChange(path)) {
    cache_bytes_ += path.size() + latest_.target.size() + kEntryOverheadBytes;
    cache_.emplace(path, latest_);
  }
  return latest_;
}

bool LinkReader::MayChange(const std::string& path) const {
  return std::ranges::any_of(writable_mounts_,
                             [&](const std::string& point) { return path.starts_with(point); });
}

}  // namespace faultline::shim
