// The grammars and syntax rules of Java.
#pragma once

#include "runner/syntax/language.h"

namespace faultline::runner::java {

const Language& Java();

}  // namespace faultline::runner::java
