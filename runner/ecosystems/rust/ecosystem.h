#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::rust {

const Ecosystem& Definition();

}  // namespace faultline::runner::rust
