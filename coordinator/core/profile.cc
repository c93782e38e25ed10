#include "coordinator/core/profile.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/ids.h"
#include "common/limits.h"
#include "common/messages.h"
#include "common/status.h"
#include "common/text.h"
#include "coordinator/core/requirements.h"

namespace faultline::coordinator {
namespace {

constexpr int kMaxDeclaredCapabilities = 2048;
constexpr int kMaxDeclaredOffers = 256;
constexpr int kMaxDeclaredRepositories = 256;
constexpr std::size_t kMaxDeclaredBytes = 16 << 10;
// A runner may list expired leases as well as the leases that replaced them.
constexpr int kMaxListedLeases = 4 * kMaxSlots;
constexpr std::size_t kMaxLeaseIdBytes = 256;
constexpr std::size_t kMaxDeclineReasonBytes = 1000;

// True if the capability names a toolchain, a fixture or a model, not a part of the Protobuf schema
// that the runner understands.
bool NamesAnOffer(const std::string& capability) {
  return Contains(capability, ":");
}

std::string KeyOfPrefix(const std::string& prefix, const scheduler::Offer& offer) {
  if (!offer.hosted()) return RepositoryKey(scheduler::ExpandTenantPrefix(prefix, offer.tenant));
  // A prefix of allowed repositories may contain the placeholder `{tenant}`. A hosted runner serves
  // every tenant, so its key must keep the placeholder. Braces are not valid in a host name, so a
  // stand-in replaces the placeholder while the address is parsed.
  const std::string stand_in = "0tenant0placeholder0";
  return absl::StrReplaceAll(RepositoryKey(scheduler::ExpandTenantPrefix(prefix, stand_in)),
                             {{stand_in, "{tenant}"}});
}

absl::Status CheckProfileLimits(const v1::RunnerProfile& profile) {
  if (profile.capabilities_size() > kMaxDeclaredCapabilities) {
    return BadInput("a runner may declare at most {} capabilities", kMaxDeclaredCapabilities);
  }
  if (std::ranges::count_if(profile.capabilities(), NamesAnOffer) > kMaxDeclaredOffers) {
    return BadInput("a runner may offer at most {} toolchains and fixtures", kMaxDeclaredOffers);
  }
  if (profile.repositories_size() > kMaxDeclaredRepositories) {
    return BadInput("a runner may have at most {} --allow-repo prefixes", kMaxDeclaredRepositories);
  }
  std::size_t bytes = 0;
  for (const std::string& prefix : profile.repositories()) bytes += prefix.size();
  for (const std::string& name : profile.capabilities()) {
    if (NamesAnOffer(name)) bytes += name.size();
  }
  if (bytes <= kMaxDeclaredBytes) return absl::OkStatus();
  return BadInput("a runner's prefixes and the names of what it offers may take at most {} KiB",
                  kMaxDeclaredBytes >> 10);
}

absl::Status CheckLeaseIdSize(const v1::LeaseId& lease) {
  if (lease.ByteSizeLong() <= kMaxLeaseIdBytes) return absl::OkStatus();
  return BadInput("a lease's id may be at most {} bytes", kMaxLeaseIdBytes);
}

}  // namespace

absl::Status CheckExchangeLimits(const v1::ExchangeRequest& request) {
  RETURN_IF_ERROR(CheckProfileLimits(request.profile()));
  if (request.running_size() + request.completions_size() > kMaxListedLeases) {
    return BadInput("an exchange may list at most {} leases", kMaxListedLeases);
  }
  for (const v1::LeaseId& lease : request.running()) RETURN_IF_ERROR(CheckLeaseIdSize(lease));
  for (const v1::Completion& completion : request.completions()) {
    RETURN_IF_ERROR(CheckLeaseIdSize(completion.lease()));
    if (completion.decline().reason().size() > kMaxDeclineReasonBytes) {
      return BadInput("a reason for declining may be at most {} bytes", kMaxDeclineReasonBytes);
    }
  }
  return absl::OkStatus();
}

void ApplyProfile(const v1::RunnerProfile& profile, scheduler::Offer& offer) {
  // Forget where earlier searches of the queue stopped, since other tasks may match now.
  offer.search = {};
  offer.dedicated = profile.dedicated();
  offer.labels = ToVector(profile.labels());
  std::ranges::sort(offer.labels);

  // Drop schema capabilities that this build does not know, because no task can require them.
  static const std::vector<std::string> kKnown = KnownCapabilities();
  offer.capabilities = {};
  for (const std::string& name : profile.capabilities()) {
    if (NamesAnOffer(name) || std::ranges::binary_search(kKnown, name))
      offer.capabilities.Add(name);
  }

  std::vector<std::string> prefixes = ToVector(profile.repositories());
  std::ranges::sort(prefixes);
  offer.repositories_key =
      Sha256(fmt::format("{} {}", offer.tenant, absl::StrJoin(prefixes, "\n")));
  for (std::string& prefix : prefixes) prefix = KeyOfPrefix(prefix, offer);
  offer.repositories = scheduler::Repositories(std::move(prefixes));
}

}  // namespace faultline::coordinator
