// What sandboxed test runs of Go projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::go {

const HostConventions& Host();

}  // namespace faultline::runner::go
