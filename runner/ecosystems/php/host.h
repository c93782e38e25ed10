// What sandboxed test runs of PHP projects need from the host.
#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::php {

const HostConventions& Host();

}  // namespace faultline::runner::php
