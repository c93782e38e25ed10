#include "runner/tools/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

std::string_view OptionName(std::string_view word) {
  return word.substr(0, word.find('='));
}

bool IsAssignment(std::string_view word) {
  static const Pattern kAssignment(R"(^[A-Za-z_]\w*=)");
  return kAssignment.Find(word);
}

}  // namespace

Word Word::Literal(std::string text) {
  std::string source = ShellJoin({text});
  return {std::move(text), std::move(source)};
}

CommandLine::CommandLine(const std::vector<std::string>& argv, Environment env)
    : env_(std::move(env)) {
  Insert(0, argv);
}

CommandLine::CommandLine(std::vector<Word> words) : words_(std::move(words)) {
  StepOverAssignments();
}

std::string_view CommandLine::operator[](std::size_t index) const {
  return index < size() ? std::string_view(word(index).text) : std::string_view();
}

std::string CommandLine::program() const {
  static const Pattern kDecoration(R"(^.*/|@[^/]*$|\.[cm]?js$)");
  return kDecoration.ReplaceAll(std::string((*this)[0]), "");
}

void CommandLine::StepToModule(std::size_t count) {
  StepOver(count);
  is_module_ = true;
}

void CommandLine::StepOverAssignments() {
  while (IsAssignment((*this)[0])) ++program_;
}

std::optional<std::size_t> CommandLine::Find(Names names) const {
  for (std::size_t index = size(); index > 1; --index) {
    if (IsOneOf(OptionName((*this)[index - 1]), names)) return index - 1;
  }
  return std::nullopt;
}

std::optional<std::string> CommandLine::Value(Names names) const {
  const std::optional<std::size_t> index = Find(names);
  if (!index) return std::nullopt;
  const std::string_view option = (*this)[*index];
  const std::size_t equals = option.find('=');
  return std::string(equals == std::string_view::npos ? (*this)[*index + 1]
                                                      : option.substr(equals + 1));
}

bool CommandLine::Remove(Names names, bool takes_value) {
  bool removed = false;
  while (const std::optional<std::size_t> index = Find(names)) {
    if (takes_value && !Contains((*this)[*index], "=") && *index + 1 < size()) Erase(*index + 1);
    Erase(*index);
    removed = true;
  }
  return removed;
}

void CommandLine::Insert(std::size_t index, const std::vector<std::string>& texts) {
  auto position = words_.begin() + static_cast<std::ptrdiff_t>(program_ + index);
  for (const std::string& text : texts) position = words_.insert(position, Word::Literal(text)) + 1;
}

void CommandLine::Append(const std::vector<std::string>& texts) {
  std::size_t end = 1;
  while (end < size() && (*this)[end] != "--") ++end;
  Insert(end, texts);
}

void CommandLine::Replace(std::size_t index, std::string text) {
  words_[program_ + index] = Word::Literal(std::move(text));
}

void CommandLine::Erase(std::size_t index) {
  words_.erase(words_.begin() + static_cast<std::ptrdiff_t>(program_ + index));
}

std::string CommandLine::Variable(const std::string& name) const {
  const auto found = env_.find(name);
  return found == env_.end() ? "" : found->second;
}

void CommandLine::PrependToVariable(const std::string& name, const std::string& entry,
                                    char separator) {
  std::string& list = env_[name];
  list = list.empty() ? entry : entry + separator + list;
}

void CommandLine::AppendToVariable(const std::string& name, const std::string& entry,
                                   char separator) {
  std::string& list = env_[name];
  list = list.empty() ? entry : list + separator + entry;
}

std::vector<std::string> CommandLine::Argv() const {
  std::vector<std::string> argv;
  argv.reserve(words_.size());
  for (const Word& word : words_) argv.push_back(word.text);
  return argv;
}

std::string CommandLine::Source() const {
  std::string source;
  for (const Word& word : words_) source += (source.empty() ? "" : " ") + word.source;
  return source;
}

}  // namespace faultline::runner
