#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::shell {

const Ecosystem& Definition();

}  // namespace faultline::runner::shell
