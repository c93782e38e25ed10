// Works around unprivileged overlays, which refuse with EXDEV to rename a folder that a lower layer
// has.
#pragma once

#include <string>

namespace faultline::shim {

// Recreates a folder of a lower layer in the upper layer, with the same content, mode and times.
// Does nothing for any other path. On an error, the folder stays as it was. It takes as long as
// copying the folder.
void MakeMovable(const std::string& folder);

}  // namespace faultline::shim
