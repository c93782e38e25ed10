#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::javascript {

const FileConventions& Files();

}  // namespace faultline::runner::javascript
