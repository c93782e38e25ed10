// Outcomes in words, for reasons and for display.
#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/job.pb.h"

namespace faultline::proof {

// "time travel", "bisection".
std::string KindName(const v1::JobSpec& spec);

// "PROVEN", "STILL GUARDING".
std::string VerdictName(v1::Verdict verdict);

// "import error", "timed out".
std::string_view CauseName(v1::Cause cause);

// One short line: "AssertionError: assert 8 == 0".
std::string Describe(const v1::Symptom& symptom);

// The first failure's symptom, or "<cause>: <particulars>" for a run that did not run.
std::string Describe(const v1::RunResult& run);

// A sentence that says what to do about a run that did not run.
std::string_view Advice(v1::Cause cause);

// A sentence, with a space before it, if the run was judged by its exit code alone. Else empty.
std::string_view EvidenceCaveat(const v1::RunResult& run);

}  // namespace faultline::proof
