// The names of tests, test settings and manifests in PHP projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::php {

const FileConventions& Files();

}  // namespace faultline::runner::php
