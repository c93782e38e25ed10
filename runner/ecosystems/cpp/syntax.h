// The grammars and syntax rules of C and C++.
#pragma once

#include "runner/syntax/language.h"

namespace faultline::runner::cpp {

const Language& C();
const Language& Cpp();

}  // namespace faultline::runner::cpp
