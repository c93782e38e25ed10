// The names of tests, test settings and manifests in C and C++ projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::cpp {

const FileConventions& Files();

}  // namespace faultline::runner::cpp
