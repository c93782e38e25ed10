// Matches repositories against the address prefixes that a runner may read (its --allow-repo
// flags).
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::scheduler {

// The set of repositories that a runner may read. Prefixes and repositories are normalized
// addresses that end with a slash. A local folder's address also begins with a slash.
class Repositories {
 public:
  // Without prefixes, the set contains every repository.
  Repositories() = default;
  // `{tenant}` in a prefix stands for the tenant whose task is matched.
  explicit Repositories(std::vector<std::string> prefixes);

  // Takes logarithmic time in the number of prefixes without `{tenant}`.
  bool Has(std::string_view repository, const std::string& tenant) const;
  bool has_folder() const { return any_ || has_folder_; }

 private:
  bool any_ = true;
  bool has_folder_ = false;
  // Sorted. No entry is a prefix of another.
  std::vector<std::string> plain_;
  std::vector<std::string> per_tenant_;
};

// Returns the prefix with `{tenant}` replaced by the tenant's name.
std::string ExpandTenantPrefix(std::string_view prefix, const std::string& tenant);

}  // namespace faultline::scheduler
