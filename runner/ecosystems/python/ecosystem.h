// Everything that Faultline knows about Python.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::python {

const Ecosystem& Definition();

}  // namespace faultline::runner::python
