// Reads JUnit XML and TAP that the test command produces itself, without a Faultline plugin.
#pragma once

#include <optional>
#include <string_view>

#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// The file into which the sandbox packs the command's JUnit XML. It is in the exchange folder,
// which the runner and the sandbox share.
inline constexpr std::string_view kCollectedReports = "collected-reports";

// Reads the collected JUnit XML files. `pattern` is the command's `junit_path`, for error messages.
TestProcess ReadCollectedJunit(const RunFacts& facts, const fs::path& exchange,
                               std::string_view pattern, const Trace& run);

// Finishes `tap`, which must have received the command's output. Returns nullopt if the output
// contained no TAP.
std::optional<TestProcess> FinishTap(const RunFacts& facts, ReportReader& tap, const Trace& run);

}  // namespace faultline::runner
