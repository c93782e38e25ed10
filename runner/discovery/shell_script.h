#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/command_line.h"

namespace faultline::runner {

struct ScriptCommand {
  std::vector<Word> words;
  // What follows it: "&&", ";" or nothing.
  std::string separator;
};

// The commands of a script that merely runs one after another. Nothing if it does more, such as
// pipes, redirections, loops or substitutions, since what runs then cannot be told from the text.
std::optional<std::vector<ScriptCommand>> ParseSequence(std::string_view script);

}  // namespace faultline::runner
