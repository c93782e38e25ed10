#pragma once

#include "runner/ecosystems/aspects/file_conventions.h"

namespace faultline::runner::java {

const FileConventions& Files();

}  // namespace faultline::runner::java
