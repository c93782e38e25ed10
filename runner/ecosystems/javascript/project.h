// Recognises JavaScript and TypeScript projects and suggests their settings.
#pragma once

#include "runner/ecosystems/aspects/project_conventions.h"

namespace faultline::runner::javascript {

const ProjectConventions& Project();

}  // namespace faultline::runner::javascript
