// Everything that Faultline knows about Ruby.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::ruby {

const Ecosystem& Definition();

}  // namespace faultline::runner::ruby
