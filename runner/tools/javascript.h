// What the tools that run on Node have in common.
#pragma once

#include <memory>
#include <string>

#include "common/embedded_file.h"
#include "runner/tools/tool.h"

namespace faultline::runner {

// Provides a file of plugins/ together with the journal module, and returns its path.
std::string ProvideNodePlugin(Launch& launch, const std::string& name, const EmbeddedFile& plugin);

// Reads the plugin's journal. If that breaks off before any test, it reads the output for why.
std::unique_ptr<Reader> MakeNodeReader();

}  // namespace faultline::runner
