// Everything that Faultline knows about Perl.
#pragma once

#include "runner/ecosystems/aspects/ecosystem.h"

namespace faultline::runner::perl {

const Ecosystem& Definition();

}  // namespace faultline::runner::perl
