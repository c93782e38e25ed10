// Two fuzz targets whose input is a script for a hostile tenant, with one message on each line.
//
// Each message starts as a valid example. `{ TEXT }`, in Protobuf's text format, replaces it, and
// each later word seeds one mutation. Any bytes are therefore a script of well-formed messages.
#pragma once

#include <string_view>

namespace faultline::fuzz {

// The first line starts with a kind of job, such as `guard`, and describes its CreateJobRequest.
// Each further line is the next task's result, and any remaining tasks get valid results. If a line
// starts with `+`, later results are consistent with it. Returns the job's final state:
// `concluded`, `refused`, `aborted` or `waiting`.
std::string_view PlayResults(std::string_view script);

// Each line starts with a method, such as `CancelJob`, or a kind of job, and describes one request.
// Returns `accepted` or `refused` for the last request.
std::string_view PlayRequests(std::string_view script);

}  // namespace faultline::fuzz
