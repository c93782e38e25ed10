// The grammars and syntax rules of Python.
#pragma once

#include "runner/syntax/language.h"

namespace faultline::runner::python {

const Language& Python();

}  // namespace faultline::runner::python
