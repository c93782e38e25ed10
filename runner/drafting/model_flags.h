#pragma once

#include "common/flags/command.h"
#include "runner/drafting/model_options.h"

namespace faultline::runner {

// The same for `faultline-runner` and for the runner that `faultline draft` embeds.
void AddModelFlags(Command& command, ModelOptions& options);

}  // namespace faultline::runner
