// What sandboxed test runs of Java projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::java {

const HostConventions& Host();

}  // namespace faultline::runner::java
