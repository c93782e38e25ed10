// Recognises Rust projects and suggests their settings.
#pragma once

#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner::rust {

const ProjectConventions& Project();

}  // namespace faultline::runner::rust
