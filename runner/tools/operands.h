// The files, folders and packages that a test command names.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/tool.h"

namespace faultline::runner {

// A path from the tree's root as the command would spell it. Nothing if it is outside the command's
// working directory.
std::optional<std::string> PathFor(const Launch& launch, const std::string& path);

// Whether the word ends as the name of a source file does.
bool HasExtension(std::string_view word);

// The index of the first word from `index` on that is no option, nor the value of one of `valued`.
std::size_t AfterOptions(const CommandLine& command, std::size_t index, CommandLine::Names valued);

// Makes the word at `index` the program. False if there is no such word.
bool StepTo(CommandLine& command, std::size_t index);

// Follows an option, among the words before `end`, that changes the working directory.
void FollowDirectory(Launch& launch, std::size_t end, CommandLine::Names names);

struct OperandRules {
  // The index of the first word that may be one.
  std::size_t first = 1;
  // The options whose value is the next word, separated by spaces. It must list every such option
  // that has a single dash, and those with two whose value may look like a path.
  std::string_view valued;
  // If set, says which operands stay.
  std::function<bool(std::string_view)> keep;
};

// Removes the words that are neither options nor their values. `test_file` helps to tell a folder
// from the value of an unknown option.
void RemoveOperands(CommandLine& command, std::string_view test_file, const OperandRules& rules);

}  // namespace faultline::runner
