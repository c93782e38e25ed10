#pragma once

#include <memory>
#include <optional>

#include "runner/tools/tool.h"

namespace faultline::runner {

struct Instrumented {
  const Tool* tool;
  Recognition recognition;
  std::unique_ptr<Reader> reader;
  // The command, changed so that it gives a report. Its tree is seen from where the tool runs.
  Launch launch;
};

// Finds the test tool in a command: behind launchers, in a package's script, or in `sh -c`. Nothing
// if there is none that is known, or if a script runs several.
std::optional<Instrumented> Instrument(Launch launch);

}  // namespace faultline::runner
