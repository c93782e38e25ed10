// Errors that are known by their words, in any language. Each Find gives nothing if the output has
// no such error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/messages.h"

namespace faultline::runner {

// A shell, an interpreter or a launcher could not find the program that it was to start.
std::optional<Obstacle> FindMissingProgram(std::string_view output);

// The first error of a compiler or a linker.
std::optional<Obstacle> FindBuildError(std::string_view output);

// A runtime gave up for want of memory, which looks like a crash but is no evidence of one.
std::optional<Obstacle> FindOutOfMemory(std::string_view output);

// `source_line` is where the problem arose, if that is known.
std::optional<MissingName> FindMissingName(const Problem& problem, std::string_view source_line);

bool IsImportError(const Problem& problem);

// The message without colours, and without the type before it.
std::string PlainMessage(const Problem& problem);

// "TYPE: MESSAGE", up to the first line end.
std::string TypeAndFirstLine(const Problem& problem);

// The line near the end that most likely says why a program gave up. Empty if it printed nothing.
std::string LastErrorLine(std::string_view output);

}  // namespace faultline::runner
