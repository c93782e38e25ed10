// Everything that Faultline knows about Go.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::go {

const Ecosystem& Definition();

}  // namespace faultline::runner::go
