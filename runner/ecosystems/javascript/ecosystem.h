#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::javascript {

const Ecosystem& Definition();

}  // namespace faultline::runner::javascript
