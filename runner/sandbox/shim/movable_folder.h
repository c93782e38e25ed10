// Works around a limit of overlayfs when it is mounted without privileges: renaming a folder that
// exists in a lower (read-only) layer fails with EXDEV.
#pragma once

#include <string>

namespace faultline::shim {

// Recreates a folder of a lower layer in the upper layer, with the same content, mode and times, so
// that it can be renamed. Does nothing for any other path. On an error, the folder stays as it was.
// It takes as long as copying the folder.
void MakeMovable(const std::string& folder);

}  // namespace faultline::shim
