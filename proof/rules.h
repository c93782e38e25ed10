// The rules for what counts as proof of a test have versions. This is how the current rules treat a
// stored test that older rules proved.
#pragma once

#include <string>

#include "proof/plan.h"

namespace faultline::proof {

// Returns true if older rules proved the test by a failure that the current rules may not count.
bool NeedsNewProof(const v1::RememberedTest& test);

// Marks a test that the current rules do not prove, before it goes into a job's spec or an exported
// file. The marked test has the current rules version and no failures.
v1::RememberedTest AsUnproven(v1::RememberedTest test);
bool IsUnproven(const v1::RememberedTest& test);

// Returns the fix and the files that the test was proven with.
v1::FixSpec FixOf(const v1::RememberedTest& test);

// Returns true if a time travel (a job that runs the test before and on its fix) with this verdict
// and these results shows that the current rules do not prove its test. Returns false if the time
// travel shows nothing: a runner, `setup` or a service failed, or the command does not succeed on
// the fix, as when a dependency is no longer installed.
bool Disproves(v1::Verdict verdict, const Results& results);

// Returns sentences on how to restore the unproven test with this id.
std::string RemedyForUnproven(const std::string& test_id);

}  // namespace faultline::proof
