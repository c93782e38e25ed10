// The reports that a command gives of its own accord, where no test tool is asked for one.
#pragma once

#include <optional>
#include <string_view>

#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// The file in the exchange folder into which the sandbox packs the command's JUnit XML.
inline constexpr std::string_view kCollectedReports = "collected-reports";

// `pattern` is where the command was to write it.
TestProcess ReadCollectedJunit(const RunFacts& facts, const fs::path& exchange,
                               std::string_view pattern, const Trace& run);

// `tap` has been given the command's output. Nothing if that held no TAP.
std::optional<TestProcess> FinishTap(const RunFacts& facts, ReportReader& tap, const Trace& run);

}  // namespace faultline::runner
