// What sandboxed test runs of C and C++ projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::cpp {

const HostConventions& Host();

}  // namespace faultline::runner::cpp
