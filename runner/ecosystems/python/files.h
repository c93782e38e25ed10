// The names of tests, test settings and manifests in Python projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::python {

const FileConventions& Files();

}  // namespace faultline::runner::python
