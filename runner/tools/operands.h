// Helpers for the operands of a test command: the files, folders and packages that it names.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runner/tools/tool.h"

namespace faultline::runner {

// Converts a path from the tree's root to one from the command's working directory. Returns nullopt
// if the path is outside that directory.
std::optional<std::string> PathFor(const Launch& launch, const std::string& path);

// Returns true if the word ends with a file extension of one to three letters.
bool HasExtension(std::string_view word);

// Returns the index of the first operand at or after `index`. `valued` lists the options that take
// the next word as their value.
std::size_t AfterOptions(const CommandLine& command, std::size_t index, CommandLine::Names valued);

// Makes the word at `index` the command's program, skipping a wrapper before it such as `poetry
// run`. Returns false if there is no such word.
bool StepTo(CommandLine& command, std::size_t index);

// Handles an option, such as `--directory`, that changes the command's working directory. If one of
// the options in `names` comes before the word at index `end`, makes `launch.tree` resolve relative
// paths from that option's value.
void FollowDirectory(Launch& launch, std::size_t end, CommandLine::Names names);

// Tells RemoveOperands how one tool's command line is structured.
struct OperandRules {
  // The index of the first word that may be an operand.
  std::size_t first = 1;
  // A space-separated list of the options that take the next word as their value. It must include
  // every such single-dash option, and each double-dash option whose value may look like a path.
  std::string_view valued;
  // If set, operands for which this returns true are kept.
  std::function<bool(std::string_view)> keep;
};

// Removes the operands: the words that are neither options nor option values. A word after an
// unknown `--option` is taken for its value unless the word looks like a path. The name of a folder
// in the path `test_file`, such as "tests", counts as looking like a path.
void RemoveOperands(CommandLine& command, std::string_view test_file, const OperandRules& rules);

}  // namespace faultline::runner
