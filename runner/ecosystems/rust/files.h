// The names of tests, test settings and manifests in Rust projects.
#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::rust {

const FileConventions& Files();

}  // namespace faultline::runner::rust
