// Encodes a trace (the programs and paths that a command used) as bytes, to pass it out of the
// sandbox and to cache it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/trace/trace.h"

namespace faultline::runner {

// No string of the trace may contain a NUL.
std::string EncodeTrace(const Trace& trace);

// Returns nullopt unless the bytes are a complete trace in this build's encoding.
std::optional<Trace> DecodeTrace(std::string_view bytes);

}  // namespace faultline::runner
