#pragma once

#include <string>
#include "common/files.h"
#include "common/process.h"

namespace faultline::runner {

// Finds the user's home, cache and data folders from the host's environment variables. The
// environment must outlive this object.
class UserFolders {
 public:
  explicit UserFolders(const Environment& env) : env_(env) {}

  std::string Get(const std::string& variable) const {
    return env_.contains(variable) ? env_.at(variable) : "";
  }
  fs::path Of(const std::string& variable, const fs::path& otherwise) const {
    return Get(variable).empty() ? otherwise : fs::path(Get(variable));
  }

  fs::path home() const { return Of("HOME", "/nonexistent"); }
  fs::path cache() const { return Of("XDG_CACHE_HOME", home() / ".cache"); }
  fs::path data() const { return Of("XDG_DATA_HOME", home() / ".local/share"); }

 private:
  const Environment& env_;
};

}  // namespace faultline::runner
