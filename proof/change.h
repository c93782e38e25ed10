// Helpers for the jobs that test a proposed change or give a verdict for each of several tests.
// Each such verdict is a "part" of the job's findings (its detailed results).
#pragma once

#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof {

// Asks a runner to describe the change. Unless the change has merge conflicts, the answer says how
// it affects each of the stored regression tests in the job's spec. Returns null while waiting for
// the answer.
const v1::Change* InspectChange(Planner& planner, v1::DescribeChange question);

// Like InspectChange, and also adds the commits and warnings to the findings.
const v1::Change* ResolveChange(Planner& planner, v1::DescribeChange question);

// Returns the reason for not testing a change that has conflicts.
std::string WhyNotMerged(const v1::Change& change);

// Returns the head merged into the base, with no other edits.
v1::TreeSpec MergedTree(const v1::Change& change);

// Returns the settings in the base's faultline.toml. JobSpec.project is ignored.
v1::Project ProjectOf(const v1::Change& change, const v1::JobSpec& spec);

// Copies the decision's verdict and reason to the part. Does nothing if there is no decision yet
// (kWaiting).
void RecordPartVerdict(const Decision& decision, v1::PartVerdict& part);

// Returns the number of parts that are not UNPROVEN. A stored test is UNPROVEN, and is left out of
// the job's verdict, if only older versions of Faultline's rules accept its proof.
std::size_t CountProvenTests(const v1::Job& findings);

// Returns a sentence, with a leading space, that lists the unproven tests. Empty if there are none.
std::string UnprovenTestsNote(const v1::Job& findings);

// Returns the names of the parts that have this verdict.
std::vector<std::string> PartsWith(v1::Verdict verdict, const v1::Job& findings);

}  // namespace faultline::proof
