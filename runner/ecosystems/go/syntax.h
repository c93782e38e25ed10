// The grammars and syntax rules of Go.
#pragma once

#include "runner/syntax/language.h"

namespace faultline::runner::go {

const Language& Go();

}  // namespace faultline::runner::go
