// What today's rules make of a test that older ones proved.
#pragma once

#include <string>

#include "proof/plan.h"

namespace faultline::proof {

// True if older rules proved the test on a failure that today's may not count.
bool NeedsNewProof(const v1::RememberedTest& test);

// The form in which a guard, a health check or an export holds a test that today's rules do not
// prove: it has their version, and no failure that they count.
v1::RememberedTest AsUnproven(v1::RememberedTest test);
bool IsUnproven(const v1::RememberedTest& test);

// The fix and the files that the test was proven with.
v1::FixSpec FixOf(const v1::RememberedTest& test);

// True if a time travel with this verdict and these results shows that today's rules do not prove
// its test. False also if it shows nothing: a runner, `setup` or a service failed, or the command
// does not succeed on the fix, as when a dependency is no longer installed.
bool Disproves(v1::Verdict verdict, const Results& results);

// A sentence on how to restore the unproven test with this id.
std::string RemedyForUnproven(const std::string& test_id);

}  // namespace faultline::proof
