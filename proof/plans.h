// The plan for each kind of job.
#pragma once

#include "proof/plan.h"

namespace faultline::proof {

Decision PlanTimeTravel(Planner& planner);
Decision PlanReproof(Planner& planner);
Decision PlanMutation(Planner& planner);
Decision PlanRecipes(Planner& planner);
Decision PlanBisection(Planner& planner);
Decision PlanFault(Planner& planner);
Decision PlanGuard(Planner& planner);
Decision PlanHealth(Planner& planner);
Decision PlanGate(Planner& planner);
Decision PlanBackfill(Planner& planner);
Decision PlanDraft(Planner& planner);

// Hands over to the plan for the spec's kind.
Decision Plan(Planner& planner);

}  // namespace faultline::proof
