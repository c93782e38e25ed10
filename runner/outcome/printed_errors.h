// Recognises errors in any language by their text. Each Find function returns nullopt if the text
// has no such error. An Obstacle is a reason why a test did not run, and a Problem is an error as a
// test tool reported it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/messages.h"

namespace faultline::runner {

// Finds a message that a shell, an interpreter or a wrapper such as `env` could not find a program.
std::optional<Obstacle> FindMissingProgram(std::string_view output);

// Finds the first error of a compiler or a linker.
std::optional<Obstacle> FindBuildError(std::string_view output);

// Finds a runtime's out-of-memory message. A process that ends this way looks as if it crashed, but
// counts as having reached the sandbox's memory limit.
std::optional<Obstacle> FindOutOfMemory(std::string_view output);

// Finds the name that the problem says is missing. `source_line` is the text of the line where the
// problem occurred, or empty if that is unknown.
std::optional<MissingName> FindMissingName(const Problem& problem, std::string_view source_line);

bool IsImportError(const Problem& problem);

// Returns the problem's message without colour codes or a leading "TYPE:".
std::string PlainMessage(const Problem& problem);

// Returns "TYPE: MESSAGE", using only the first line of the message.
std::string TypeAndFirstLine(const Problem& problem);

// Returns the last line near the end of the output that mentions an error, or else the last line.
std::string LastErrorLine(std::string_view output);

}  // namespace faultline::runner
