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

// One word of a command line.
struct Word {
  static Word Literal(std::string text);

  // The word without quotes. Variables and globs are not expanded.
  std::string text;
  // The word as written in a shell script, with its quotes.
  std::string source;
};

// An editable command line. Index 0 is the program. StepOver moves index 0 to the right, past
// interpreters and wrappers such as `env`.
class CommandLine {
 public:
  using Names = std::initializer_list<std::string_view>;

  // Creates a command that is executed directly.
  explicit CommandLine(const std::vector<std::string>& argv, Environment env = {});
  // Creates a command that is part of a shell script.
  explicit CommandLine(std::vector<Word> words);

  std::size_t size() const { return words_.size() - program_; }
  // Returns an empty string if `index` is past the end.
  std::string_view operator[](std::size_t index) const;
  const Word& word(std::size_t index) const { return words_[program_ + index]; }

  // Returns the program without its folder, version (`tool@29`) or script extension (`tool.js`).
  std::string program() const;

  // Returns true if the program is a module of its interpreter, as after `-m`.
  bool is_module() const { return is_module_; }

  void StepOver(std::size_t count) { program_ += count; }
  void StepToModule(std::size_t count);
  // Steps over leading NAME=VALUE words, as after `env` or at the start of a shell command.
  void StepOverAssignments();

  // Find and Has match both `--name` and `--name=value`, including after `--`.
  std::optional<std::size_t> Find(Names names) const;
  bool Has(Names names) const { return Find(names).has_value(); }
  // Returns the option's last value, given either after `=` or in the next word.
  std::optional<std::string> Value(Names names) const;
  // These return true if they removed anything. RemoveOption also removes the next word, unless the
  // option has the form `--name=value`.
  bool RemoveFlag(Names names) { return Remove(names, /*takes_value=*/false); }
  bool RemoveOption(Names names) { return Remove(names, /*takes_value=*/true); }

  void Insert(std::size_t index, const std::vector<std::string>& texts);
  // Inserts the words before the first `--`, or at the end if there is none.
  void Append(const std::vector<std::string>& texts);
  void Replace(std::size_t index, std::string text);
  void Erase(std::size_t index);

  // Returns an empty string if the variable is not set.
  std::string Variable(const std::string& name) const;
  void SetVariable(const std::string& name, const std::string& value) { env_[name] = value; }
  // These add `entry` to the start or end of a variable that is a `separator`-separated list.
  void PrependToVariable(const std::string& name, const std::string& entry, char separator);
  void AppendToVariable(const std::string& name, const std::string& entry, char separator);

  // Returns the arguments for executing the command directly.
  std::vector<std::string> Argv() const;
  const Environment& env() const { return env_; }
  // Returns the command as shell source text.
  std::string Source() const;

 private:
  bool Remove(Names names, bool takes_value);

  std::vector<Word> words_;
  std::size_t program_ = 0;
  bool is_module_ = false;
  Environment env_;
};

}  // namespace faultline::runner
