#pragma once

#include "runner/ecosystems/ecosystem.h"

namespace faultline::runner::php {

const Ecosystem& Definition();

}  // namespace faultline::runner::php
