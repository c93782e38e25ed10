#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::rust {

const FileConventions& Files();

}  // namespace faultline::runner::rust
