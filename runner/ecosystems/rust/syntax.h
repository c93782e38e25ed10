// The grammars and syntax rules of Rust.
#pragma once

#include "runner/syntax/language.h"

namespace faultline::runner::rust {

const Language& Rust();

}  // namespace faultline::runner::rust
