// What sandboxed test runs of Python projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::python {

const HostConventions& Host();

}  // namespace faultline::runner::python
