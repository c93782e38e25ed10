// The names of tests, test settings and manifests in Ruby projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::ruby {

const FileConventions& Files();

}  // namespace faultline::runner::ruby
