// A cached readlink(2) for the shim, the sandbox's first process, which resolves the path in each
// system call that it records.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

namespace faultline::shim {

// Reads symbolic links, and caches the answers for read-only mounts. Most recorded calls concern
// the read-only toolchain, and most of their cost is the shim's own system calls.
class LinkReader {
 public:
  struct Entry {
    bool exists = false;
    // The symlink's target. It is empty if the path is not a symlink.
    std::string target;
  };

  LinkReader();

  // Only the last component of `path` may be a symlink. The result is valid until the next call.
  const Entry& Read(const std::string& path);

  // Returns false only if the path is on a read-only mount.
  bool MayChange(const std::string& path) const;

 private:
  // The writable mount points, each with a trailing slash.
  std::vector<std::string> writable_mounts_ = {"/proc/"};
  std::unordered_map<std::string, Entry> cache_;
  std::size_t cache_bytes_ = 0;
  Entry latest_;
};

}  // namespace faultline::shim
