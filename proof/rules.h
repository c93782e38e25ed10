// A test is proven if it fails before its fix and passes on it. The rules for which failures count
// have a version number. These functions handle stored tests that were proven under an older
// version of the rules.
#pragma once

#include <string>

#include "proof/plan.h"

namespace faultline::proof {

// Returns true if the test was proven under older rules, and the failure that proved it might not
// count under the current rules.
bool NeedsNewProof(const v1::RememberedTest& test);

// Returns the test marked as unproven, for use in a job's spec or an exported file. The mark is
// that the test has the current rules version and no recorded failures. IsUnproven detects it.
v1::RememberedTest AsUnproven(v1::RememberedTest test);
bool IsUnproven(const v1::RememberedTest& test);

// Returns the fix and the files that the test was proven with.
v1::FixSpec FixOf(const v1::RememberedTest& test);

// Takes the verdict and the task results of a job that ran a test before its fix and on it. Returns
// true if they show that the current rules do not prove the test. Returns false if the job proved
// the test, and also if it shows nothing either way: a runner, the `setup` script or a service
// failed, or the command does not succeed on the fix, as when a dependency is no longer installed.
bool Disproves(v1::Verdict verdict, const Results& results);

// Returns sentences on how to restore the unproven test with this id.
std::string RemedyForUnproven(const std::string& test_id);

}  // namespace faultline::proof
