// The two targets whose input is a script for a hostile tenant, with one message on each line.
//
// A message starts as a sound one. `{ TEXT }`, in Protobuf's text format, replaces it, and each
// word after that seeds one mutation. So any bytes are a script, and every message is well-formed.
#pragma once

#include <string_view>

namespace faultline::fuzz {

// The first line begins with a kind of job, such as `guard`, and is its CreateJobRequest. Each
// further line is the result of the next task, and the tasks after the last get sound results.
// If a line begins with `+`, later results agree with it.
// Returns what became of the job: `concluded`, `refused`, `aborted` or `waiting`.
std::string_view PlayResults(std::string_view script);

// Each line begins with a method, such as `CancelJob`, or with a kind of job, and is its request.
// Returns whether the last was `accepted` or `refused`.
std::string_view PlayRequests(std::string_view script);

}  // namespace faultline::fuzz
