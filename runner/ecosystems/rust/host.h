// What sandboxed test runs of Rust projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::rust {

const HostConventions& Host();

}  // namespace faultline::runner::rust
