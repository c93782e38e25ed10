#pragma once

#include "runner/tools/tool.h"

namespace faultline::runner {

// Steps over programs that only start another, such as `env`, `npx`, `uv run` and `python -m`. It
// stops at one whose options it does not understand.
void StepOverLaunchers(Launch& launch);

}  // namespace faultline::runner
