// Everything that Faultline knows about PHP.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::php {

const Ecosystem& Definition();

}  // namespace faultline::runner::php
