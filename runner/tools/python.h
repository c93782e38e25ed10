// What the tools that run on Python have in common.
#pragma once

#include <string>

#include "common/embedded_file.h"
#include "runner/tools/tool.h"

namespace faultline::runner {

// Makes a file of plugins/ importable as `module`, together with the modules that it uses. The
// plugin takes its folder off the path again before the project's code is loaded.
void ProvidePythonPlugin(Launch& launch, const std::string& module, const EmbeddedFile& plugin);

}  // namespace faultline::runner
