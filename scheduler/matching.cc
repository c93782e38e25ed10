#include "scheduler/matching.h"

#include <algorithm>

namespace faultline::scheduler {

Mismatch Match(const Offer& offer, const std::string& tenant, const Needs& needs) {
  if (!offer.hosted() && offer.tenant != tenant) return Mismatch::kNotOurs;
  const bool named = !offer.hosted() && needs.session == offer.session;
  if (needs.session.empty() ? offer.dedicated : !named) return Mismatch::kNotOurs;
  if (needs.self_hosted_only && offer.hosted()) return Mismatch::kHosted;
  if (!needs.pool.empty() && needs.pool != offer.pool) return Mismatch::kPool;
  if (!std::ranges::includes(offer.labels, needs.labels)) return Mismatch::kLabels;
  if (!offer.capabilities.Includes(needs.capabilities)) return Mismatch::kCapabilities;
  return needs.shunned_runner == offer.runner ? Mismatch::kShunned : Mismatch::kNone;
}

}  // namespace faultline::scheduler
