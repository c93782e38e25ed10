#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::ruby {

const Ecosystem& Definition();

}  // namespace faultline::runner::ruby
