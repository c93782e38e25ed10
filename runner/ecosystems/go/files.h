// The names of tests, test settings and manifests in Go projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::go {

const FileConventions& Files();

}  // namespace faultline::runner::go
