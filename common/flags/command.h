// Command lines. A thin face on CLI11, whose header is too slow to include in every command.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace faultline {

// The exit codes of every program.
inline constexpr int kExitGood = 0;
inline constexpr int kExitBad = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitNoConclusion = 3;
inline constexpr int kExitInterrupted = 130;

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& Required();
  // The variable to read when the flag is not given.
  Option& Env(const std::string& name);
  Option& OneOf(const std::vector<std::string>& values);
  Option& Between(uint32_t least, uint32_t most);

 private:
  CLI::Option* option_;
};

// A program or one of its subcommands. Targets must outlive Main.
class Command {
 public:
  // Returns the exit code. An error is printed, and gets the exit code for its kind.
  using Action = std::function<absl::StatusOr<int>()>;

  Command(const std::string& program, const std::string& description);
  ~Command();

  Command& Subcommand(const std::string& name, const std::string& description);

  // A value that lives as long as this command does, to hold its targets.
  template <typename Flags>
  Flags& NewFlags() {
    return *static_cast<Flags*>(owned_.emplace_back(std::make_shared<Flags>()).get());
  }

  // `usage` is "--name", "--name VALUE", or "NAME" for a positional argument. A vector collects
  // repeats. What a target holds beforehand is its default.
  Option Add(const std::string& usage, bool& target, const std::string& help);
  Option Add(const std::string& usage, std::string& target, const std::string& help);
  Option Add(const std::string& usage, std::vector<std::string>& target, const std::string& help);
  Option Add(const std::string& usage, uint32_t& target, const std::string& help);
  Option Add(const std::string& usage, absl::Duration& target, const std::string& help);
  // A number of bytes, such as "512MiB" or "10GB".
  Option AddSize(const std::string& usage, uint64_t& target, const std::string& help);

  // Receives the words after `--`, untouched.
  void AddTrailing(std::vector<std::string>& target);

  // Adds --config FILE, and lets `--some-flag` also come from FAULTLINE_SOME_FLAG or from the
  // file's `some-flag`, in that order. In a variable, commas separate repeats.
  void EnableSettingSources();

  // Lines for the end of --help.
  void Examples(const std::vector<std::string>& lines);

  void OnRun(Action action) { action_ = std::move(action); }

  // Parses the arguments, runs the chosen command's action, and returns the exit code.
  int Main(int argc, char** argv);

 private:
  explicit Command(CLI::App* app);

  Command& Chosen();
  absl::Status AddSettingsTo(std::vector<std::string>& arguments) const;
  absl::StatusOr<int> Run(std::vector<std::string> trailing);

  // Subcommands belong to the program's App.
  std::unique_ptr<CLI::App> program_;
  CLI::App* app_;
  std::vector<std::unique_ptr<Command>> subcommands_;
  std::vector<std::shared_ptr<void>> owned_;
  std::vector<std::string>* trailing_ = nullptr;
  bool takes_settings_ = false;
  Action action_;
};

}  // namespace faultline
