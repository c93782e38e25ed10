// What sandboxed test runs of JavaScript and TypeScript projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::javascript {

const HostConventions& Host();

}  // namespace faultline::runner::javascript
