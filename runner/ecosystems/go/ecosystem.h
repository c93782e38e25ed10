#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::go {

const Ecosystem& Definition();

}  // namespace faultline::runner::go
