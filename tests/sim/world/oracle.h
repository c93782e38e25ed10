// Simulated repositories with known verdicts. A repository's address encodes its tenant and its
// behaviour, so the answer to a task depends on the task alone.
#pragma once

#include <string>

#include "coordinator/store/job_records.h"
#include "tests/sim/generators/rng.h"

namespace faultline::sim {

// A pool that has no runner.
inline const std::string kEmptyPool = "nowhere";

// The heads of the changes that guards are asked about.
inline const std::string kHarmlessHead(40, 'a');
inline const std::string kRecurringHead(40, 'b');
inline const std::string kConflictingHead(40, 'c');

// Returns the address prefix of the tenant's repositories.
std::string OrganisationOf(const std::string& tenant);

// A time travel or a bisection, in one of the tenant's repositories. A time travel may admit its
// test to memory, which leads to a bisection and to weekly re-proofs.
v1::JobSpec AnyProofOrBisection(const std::string& tenant, Rng& rng);

// A guard or a health check, in a repository that has a test in memory.
v1::JobSpec AnyCheck(const std::string& url, Rng& rng);

v1::TaskResult TrueAnswer(const v1::Task& task);

// True if an ended job has the verdict that its repository calls for.
bool HasCorrectVerdict(const v1::Job& job);
bool IsInconclusive(const v1::Job& job);

}  // namespace faultline::sim
