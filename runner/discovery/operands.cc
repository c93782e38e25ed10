#include "runner/discovery/operands.h"

#include <algorithm>

#include "common/text.h"
#include "runner/ecosystems/languages.h"

namespace faultline::runner {
namespace {

bool LooksLikeAPath(std::string_view word, std::string_view test_file) {
  return word == "." || word.find_first_of("/*") != std::string_view::npos ||
         LanguageOf(word) != nullptr || std::ranges::count(Split(test_file, '/'), word) > 0;
}

bool IsValueOf(std::string_view option, std::string_view word, std::string_view test_file,
               const OperandRules& rules) {
  if (!option.starts_with('-') || option == "--" || Contains(option, "=")) return false;
  if (std::ranges::count(Split(rules.valued, ' '), option) > 0) return true;
  return option.starts_with("--") && !LooksLikeAPath(word, test_file);
}

}  // namespace

std::optional<std::string> PathFor(const Launch& launch, const std::string& path) {
  const fs::path relative =
      (launch.tree.root_inside() / path).lexically_relative(launch.tree.directory_inside());
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative.string().starts_with('-') ? "." / relative : relative;
}

void RemoveOperands(CommandLine& command, std::string_view test_file, const OperandRules& rules) {
  // Backwards, so that each word is judged beside the one that really precedes it.
  for (std::size_t index = command.size(); index-- > rules.first;) {
    const std::string_view word = command[index];
    if (word.starts_with('-') || IsValueOf(command[index - 1], word, test_file, rules)) continue;
    if (!rules.keep || !rules.keep(word)) command.Erase(index);
  }
}

}  // namespace faultline::runner
