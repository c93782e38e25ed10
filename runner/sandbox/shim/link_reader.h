#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

namespace faultline::shim {

// Reads links, and remembers the answers for read-only mounts. Most observed calls are about the
// toolchain, which cannot change, and most of what they cost is the shim's own calls.
class LinkReader {
 public:
  struct Entry {
    bool exists = false;
    // Empty unless it is a link.
    std::string target;
  };

  LinkReader();

  // `path` has no link before its last name. The result is valid until the next call.
  const Entry& Read(const std::string& path);

  // False only if a read-only mount holds the path.
  bool MayChange(const std::string& path) const;

 private:
  // Each ends with a slash.
  std::vector<std::string> writable_mounts_ = {"/proc/"};
  std::unordered_map<std::string, Entry> cache_;
  std::size_t cache_bytes_ = 0;
  Entry latest_;
};

}  // namespace faultline::shim
