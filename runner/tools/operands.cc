#include "runner/tools/operands.h"

#include <algorithm>

#include "common/one_of.h"
#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

bool LooksLikeAPath(std::string_view word, std::string_view test_file) {
  return word == "." || word.find_first_of("/*") != std::string_view::npos || HasExtension(word) ||
         std::ranges::count(Split(test_file, '/'), word) > 0;
}

bool IsValueOf(std::string_view option, std::string_view word, std::string_view test_file,
               const OperandRules& rules) {
  if (!option.starts_with('-') || option == "--" || Contains(option, "=")) return false;
  if (std::ranges::count(Split(rules.valued, ' '), option) > 0) return true;
  return option.starts_with("--") && !LooksLikeAPath(word, test_file);
}

}  // namespace

bool HasExtension(std::string_view word) {
  static const Pattern kExtension(R"(\w\.[a-z]{1,3}$)");
  return kExtension.Find(word);
}

std::optional<std::string> PathFor(const Launch& launch, const std::string& path) {
  const fs::path relative =
      (launch.tree.root_inside() / path).lexically_relative(launch.tree.directory_inside());
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative.string().starts_with('-') ? "." / relative : relative;
}

std::size_t AfterOptions(const CommandLine& command, std::size_t index, CommandLine::Names valued) {
  while (command[index].starts_with('-')) {
    if (command[index] == "--") return index + 1;
    index += IsOneOf(command[index], valued) ? 2 : 1;
  }
  return index;
}

bool StepTo(CommandLine& command, std::size_t index) {
  if (index >= command.size()) return false;
  command.StepOver(index);
  return true;
}

void FollowDirectory(Launch& launch, std::size_t end, CommandLine::Names names) {
  if (launch.command.Find(names).value_or(end) >= end) return;
  launch.tree = launch.tree.From(*launch.command.Value(names));
}

void RemoveOperands(CommandLine& command, std::string_view test_file, const OperandRules& rules) {
  // Iterate backwards, so that each word is compared with its original predecessor.
  for (std::size_t index = command.size(); index-- > rules.first;) {
    const std::string_view word = command[index];
    if (word.starts_with('-') || IsValueOf(command[index - 1], word, test_file, rules)) continue;
    if (!rules.keep || !rules.keep(word)) command.Erase(index);
  }
}

}  // namespace faultline::runner
