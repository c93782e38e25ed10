// What sandboxed test runs of Ruby projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::ruby {

const HostConventions& Host();

}  // namespace faultline::runner::ruby
