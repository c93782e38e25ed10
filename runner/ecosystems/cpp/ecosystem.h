#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::cpp {

const Ecosystem& Definition();

}  // namespace faultline::runner::cpp
