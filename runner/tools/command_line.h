#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/one_of.h"
#include "common/process.h"

namespace faultline::runner {

struct Word {
  static Word Literal(std::string text);

  // Without quotes. Variables and patterns are not expanded.
  std::string text;
  // As a shell is to read it.
  std::string source;
};

// One command. Indexes count from the program, which moves right as interpreters and launchers such
// as `env` are stepped over.
class CommandLine {
 public:
  using Names = std::initializer_list<std::string_view>;

  // A command that is executed directly.
  explicit CommandLine(const std::vector<std::string>& argv, Environment env = {});
  // A command in a shell script.
  explicit CommandLine(std::vector<Word> words);

  std::size_t size() const { return words_.size() - program_; }
  // Empty past the end.
  std::string_view operator[](std::size_t index) const;
  const Word& word(std::size_t index) const { return words_[program_ + index]; }

  // The program without its folder, its version (`tool@29`) or a script's extension (`tool.js`).
  std::string program() const;

  // The program is a module of its interpreter, as after `-m`.
  bool is_module() const { return is_module_; }

  void StepOver(std::size_t count) { program_ += count; }
  void StepToModule(std::size_t count);
  // Steps over the NAME=VALUE words of `env`, or those that start a command in a script.
  void StepOverAssignments();

  // These see `--name` and `--name=value`, and look past `--` too.
  std::optional<std::size_t> Find(Names names) const;
  bool Has(Names names) const { return Find(names).has_value(); }
  // The last value that is given, after `=` or in the next word.
  std::optional<std::string> Value(Names names) const;
  // Both say whether there was any. An option takes the next word with it, unless it has `=`.
  bool RemoveFlag(Names names) { return Remove(names, /*takes_value=*/false); }
  bool RemoveOption(Names names) { return Remove(names, /*takes_value=*/true); }

  void Insert(std::size_t index, const std::vector<std::string>& texts);
  // Adds after the last option, and so before any `--`.
  void Append(const std::vector<std::string>& texts);
  void Replace(std::size_t index, std::string text);
  void Erase(std::size_t index);

  // Empty if it is not set.
  std::string Variable(const std::string& name) const;
  void SetVariable(const std::string& name, const std::string& value) { env_[name] = value; }
  // Puts `entry` first or last in a list whose entries `separator` divides.
  void PrependToVariable(const std::string& name, const std::string& entry, char separator);
  void AppendToVariable(const std::string& name, const std::string& entry, char separator);

  // For a command that is executed directly.
  std::vector<std::string> Argv() const;
  const Environment& env() const { return env_; }
  // For a command in a script.
  std::string Source() const;

 private:
  bool Remove(Names names, bool takes_value);

  std::vector<Word> words_;
  std::size_t program_ = 0;
  bool is_module_ = false;
  Environment env_;
};

}  // namespace faultline::runner
