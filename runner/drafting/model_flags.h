// The command-line flags that configure the language model that drafts tests.
#pragma once

#include "common/flags/command.h"
#include "runner/drafting/model_options.h"

namespace faultline::runner {

// Adds the --model flags, which `faultline-runner` and the commands with an embedded runner share.
void AddModelFlags(Command& command, ModelOptions& options);

}  // namespace faultline::runner
