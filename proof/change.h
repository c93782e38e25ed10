// What guards, gates and health checks have in common: a change, and a verdict for each test.
#pragma once

#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof {

// Asks the question about the spec's tests. The answer has a bearing for each, unless it has
// conflicts. Null while waiting.
const v1::Change* InspectChange(Planner& planner, v1::DescribeChange question);

// The same, and notes the commits and warnings in the findings.
const v1::Change* ResolveChange(Planner& planner, v1::DescribeChange question);

// Why a change with conflicts was not tested.
std::string WhyNotMerged(const v1::Change& change);

// The head merged into the base, with nothing else done to it.
v1::TreeSpec MergedTree(const v1::Change& change);

// The base's faultline.toml, whatever the spec has.
v1::Project ProjectOf(const v1::Change& change, const v1::JobSpec& spec);

// Gives the part its verdict and reason, if there are any yet.
void RecordPartVerdict(const Decision& decision, v1::PartVerdict& part);

// How many of the parts' tests judged the commit, which unproven ones do not.
std::size_t CountProvenTests(const v1::Job& findings);

// A sentence, with a space before it, that lists the unproven tests. Empty if there are none.
std::string UnprovenTestsNote(const v1::Job& findings);

// The names of the parts that have this verdict.
std::vector<std::string> PartsWith(v1::Verdict verdict, const v1::Job& findings);

}  // namespace faultline::proof
