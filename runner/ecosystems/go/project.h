// Recognises Go projects and suggests their settings.
#pragma once

#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner::go {

const ProjectConventions& Project();

}  // namespace faultline::runner::go
