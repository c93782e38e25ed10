// The names of tests, test settings and manifests in Java projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::java {

const FileConventions& Files();

}  // namespace faultline::runner::java
