#include "scheduler/matching.h"

#include <algorithm>

namespace faultline::scheduler {
namespace {

bool HasRepository(const Offer& offer, const std::string& tenant, const Needs& needs) {
  if (needs.any_folder) return offer.repositories.has_folder();
  return needs.repository.empty() || offer.repositories.Has(needs.repository, tenant);
}

bool HasDeclined(const Offer& offer, const Needs& needs) {
  return needs.declined_by.size() >= kMaxDeclines ||
         std::ranges::binary_search(needs.declined_by, offer.session_key) ||
         std::ranges::binary_search(needs.declined_by, offer.repositories_key);
}

}  // namespace

Mismatch Match(const Offer& offer, const std::string& tenant, const Needs& needs) {
  if (!offer.hosted() && offer.tenant != tenant) return Mismatch::kNotOurs;
  const bool named = !offer.hosted() && needs.session == offer.session;
  if (needs.session.empty() ? offer.dedicated : !named) return Mismatch::kNotOurs;
  if (needs.self_hosted_only && offer.hosted()) return Mismatch::kHosted;
  if (!needs.pool.empty() && needs.pool != offer.pool) return Mismatch::kPool;
  if (!std::ranges::includes(offer.labels, needs.labels)) return Mismatch::kLabels;
  if (!HasRepository(offer, tenant, needs)) return Mismatch::kRepository;
  if (!offer.capabilities.Includes(needs.capabilities)) return Mismatch::kCapabilities;
  if (HasDeclined(offer, needs)) return Mismatch::kDeclined;
  return needs.shunned_runner == offer.runner ? Mismatch::kShunned : Mismatch::kNone;
}

}  // namespace faultline::scheduler
