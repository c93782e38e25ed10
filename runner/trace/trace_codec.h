// A trace as bytes, for the way out of the sandbox and for keeping it in a cache.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/trace/trace.h"

namespace faultline::runner {

// No string of the trace may hold a NUL.
std::string EncodeTrace(const Trace& trace);

// Nothing unless the bytes are a whole trace in this build's encoding.
std::optional<Trace> DecodeTrace(std::string_view bytes);

}  // namespace faultline::runner
