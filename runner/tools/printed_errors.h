// Errors that are known only from what a command printed. Each Find gives nothing if the
// output has no such error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/report.h"

namespace faultline::runner {

// A shell, an interpreter or a launcher could not find the program that it was to start.
std::optional<Obstacle> FindMissingProgram(std::string_view output);

// The first error of a C, C++, Go, Rust or TypeScript compiler, or of a linker.
std::optional<Obstacle> FindBuildError(std::string_view output);

// The last JavaScript error that was printed with its stack, taken as a failure to load.
std::optional<Obstacle> FindNodeLoadError(std::string_view output);

// A runtime gave up for want of memory, which looks like a crash but is no evidence of one.
std::optional<Obstacle> FindOutOfMemory(std::string_view output);

// The line near the end that most likely says why a program gave up. Empty if it printed nothing.
std::string LastComplaint(std::string_view output);

// Whether a JavaScript error says that a module, or a name in one, is not there to import.
bool IsNodeImportError(std::string_view message);

}  // namespace faultline::runner
