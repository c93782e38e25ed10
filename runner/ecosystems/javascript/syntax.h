// The grammars and syntax rules of JavaScript and TypeScript.
#pragma once

#include "runner/syntax/language.h"

namespace faultline::runner::javascript {

const Language& JavaScript();
const Language& TypeScript();
const Language& Tsx();

}  // namespace faultline::runner::javascript
