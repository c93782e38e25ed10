// Recognises Python projects and suggests their settings.
#pragma once

#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner::python {

const ProjectConventions& Project();

}  // namespace faultline::runner::python
