// Recognises C and C++ projects and suggests their settings.
#pragma once

#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner::cpp {

const ProjectConventions& Project();

}  // namespace faultline::runner::cpp
