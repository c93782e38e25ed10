// Everything that Faultline knows about shell scripts.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::shell {

const Ecosystem& Definition();

}  // namespace faultline::runner::shell
