#include "scheduler/repositories.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/text.h"

namespace faultline::scheduler {
namespace {

constexpr const char* kTenantPlaceholder = "{tenant}";

}  // namespace

Repositories::Repositories(std::vector<std::string> prefixes) : any_(prefixes.empty()) {
  std::ranges::sort(prefixes);
  for (std::string& prefix : prefixes) {
    if (prefix.starts_with('/')) has_folder_ = true;
    if (Contains(prefix, kTenantPlaceholder)) {
      per_tenant_.push_back(std::move(prefix));
    } else if (plain_.empty() || !prefix.starts_with(plain_.back())) {
      plain_.push_back(std::move(prefix));
    }
  }
}

bool Repositories::Has(std::string_view repository, const std::string& tenant) const {
  if (any_) return true;
  const auto after = std::ranges::upper_bound(plain_, repository, std::less<>());
  if (after != plain_.begin() && repository.starts_with(*std::prev(after))) return true;
  return std::ranges::any_of(per_tenant_, [&](const std::string& prefix) {
    return repository.starts_with(ExpandTenantPrefix(prefix, tenant));
  });
}

std::string ExpandTenantPrefix(std::string_view prefix, const std::string& tenant) {
  return absl::StrReplaceAll(std::string(prefix), {{kTenantPlaceholder, tenant}});
}

}  // namespace faultline::scheduler
