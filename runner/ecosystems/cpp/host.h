#pragma once

#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner::cpp {

const HostConventions& Host();

}  // namespace faultline::runner::cpp
