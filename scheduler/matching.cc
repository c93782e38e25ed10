#include "scheduler/matching.h"

#include <algorithm>

namespace faultline::scheduler {
namespace {

bool HasRepository(const Offer& offer, const std::string& tenant,
                   const Requirements& requirements) {
  if (requirements.any_folder) return offer.repositories.has_folder();
  return requirements.repository.empty() || offer.repositories.Has(requirements.repository, tenant);
}

bool HasDeclined(const Offer& offer, const Requirements& requirements) {
  return requirements.declined_by.size() >= kMaxDeclines ||
         std::ranges::binary_search(requirements.declined_by, offer.session_key) ||
         std::ranges::binary_search(requirements.declined_by, offer.repositories_key);
}

}  // namespace

Mismatch Match(const Offer& offer, const std::string& tenant, const Requirements& requirements) {
  if (!offer.hosted() && offer.tenant != tenant) return Mismatch::kOtherOwner;
  const bool named = !offer.hosted() && requirements.session == offer.session;
  if (requirements.session.empty() ? offer.dedicated : !named) return Mismatch::kOtherOwner;
  if (requirements.self_hosted_only && offer.hosted()) return Mismatch::kHosted;
  if (!requirements.pool.empty() && requirements.pool != offer.pool) return Mismatch::kPool;
  if (!std::ranges::includes(offer.labels, requirements.labels)) return Mismatch::kLabels;
  if (!HasRepository(offer, tenant, requirements)) return Mismatch::kRepository;
  if (!offer.capabilities.Includes(requirements.capabilities)) return Mismatch::kCapabilities;
  if (HasDeclined(offer, requirements)) return Mismatch::kDeclined;
  return requirements.avoided_runner == offer.runner ? Mismatch::kAvoided : Mismatch::kNone;
}

}  // namespace faultline::scheduler
