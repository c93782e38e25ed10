// Everything that Faultline knows about Rust.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::rust {

const Ecosystem& Definition();

}  // namespace faultline::runner::rust
