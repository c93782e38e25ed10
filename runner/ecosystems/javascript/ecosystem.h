// Everything that Faultline knows about JavaScript and TypeScript.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::javascript {

const Ecosystem& Definition();

}  // namespace faultline::runner::javascript
