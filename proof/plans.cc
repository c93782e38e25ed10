#include "proof/plans.h"

namespace faultline::proof {

Decision Plan(Planner& planner) {
  switch (planner.spec().kind_case()) {
    case v1::JobSpec::kTimeTravel:
      return PlanTimeTravel(planner);
    case v1::JobSpec::kReproof:
      return PlanReproof(planner);
    case v1::JobSpec::kRecipes:
      return PlanRecipes(planner);
    case v1::JobSpec::kMutation:
      return PlanMutation(planner);
    case v1::JobSpec::kBisection:
      return PlanBisection(planner);
    case v1::JobSpec::kFault:
      return PlanFault(planner);
    case v1::JobSpec::kGuard:
      return PlanGuard(planner);
    case v1::JobSpec::kHealth:
      return PlanHealth(planner);
    case v1::JobSpec::kGate:
      return PlanGate(planner);
    case v1::JobSpec::kBackfill:
      return PlanBackfill(planner);
    case v1::JobSpec::kDraft:
      return PlanDraft(planner);
    default:
      return Conclusion::Refusal("The spec names no kind of job that this coordinator knows.");
  }
}

}  // namespace faultline::proof
