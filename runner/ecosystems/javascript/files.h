// The names of tests, test settings and manifests in JavaScript and TypeScript projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::javascript {

const FileConventions& Files();

}  // namespace faultline::runner::javascript
