// An unprivileged overlay refuses, with EXDEV, to rename a folder that one of its lower layers has.
#pragma once

#include <string>

namespace faultline::shim {

// If the path is such a folder, makes it anew in the upper layer, with the same content, mode and
// times. On any error it stays as it was. Takes as long as copying it.
void MakeMovable(const std::string& folder);

}  // namespace faultline::shim
