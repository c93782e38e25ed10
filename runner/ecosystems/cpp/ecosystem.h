// Everything that Faultline knows about C and C++.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::cpp {

const Ecosystem& Definition();

}  // namespace faultline::runner::cpp
