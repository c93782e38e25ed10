#include "scheduler/matching.h"

#include <algorithm>

namespace faultline::scheduler {

bool Meets(const Offer& offer, const Needs& needs) {
  const bool wanted = needs.runner.empty() ? !offer.dedicated : needs.runner == offer.runner;
  return wanted && std::ranges::includes(offer.capabilities, needs.capabilities);
}

}  // namespace faultline::scheduler
