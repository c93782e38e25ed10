// Finds the input and output files of a C or C++ compiler or linker from its command line.

#include "common/one_of.h"
#include "runner/ecosystems/cpp/toolset.h"

namespace faultline::runner::cpp {
namespace {

bool IsInput(std::string_view word) {
  static const Pattern kInput(R"(^[^-].*\.(c|cc|cpp|cxx|C|s|S|o|obj|a)$)");
  return word == "-" || kInput.Find(word);
}

BuildStep ReadCompiler(const CommandLine& command) {
  BuildStep step = {.includes_files = true};
  for (std::size_t index = 1; index < command.size(); ++index) {
    const std::string_view word = command[index];
    if (word.starts_with("-o")) {
      step.output = word == "-o" ? command[++index] : word.substr(2);
    } else if (IsOneOf(word, {"-I", "-isystem", "-iquote"})) {
      step.include_folders.emplace_back(command[++index]);
    } else if (word.starts_with("-I")) {
      step.include_folders.emplace_back(word.substr(2));
    } else if (IsOneOf(word, {"-MT", "-MQ", "-MF"})) {
      ++index;
    } else if (IsInput(word)) {
      step.inputs.emplace_back(word);
    }
  }
  if (step.output.empty() && !step.inputs.empty()) {
    step.output = command.Has({"-c"})
                      ? fs::path(step.inputs.front()).filename().replace_extension(".o")
                      : fs::path("a.out");
  }
  return step;
}

// Parses `ar FLAGS ARCHIVE MEMBERS...`.
BuildStep ReadArchiver(const CommandLine& command) {
  BuildStep step = {.output = std::string(command[2])};
  for (std::size_t index = 3; index < command.size(); ++index) {
    step.inputs.emplace_back(command[index]);
  }
  return step;
}

}  // namespace

std::optional<BuildStep> ReadBuildStep(const CommandLine& command) {
  // A program's name may have a target prefix and a version suffix, as in x86_64-linux-gnu-gcc-12.
  static const Pattern kCompiler(R"((^|-)(cc|c\+\+|gcc|g\+\+|clang|clang\+\+|tcc)(-[\d.]+)?$)");
  static const Pattern kArchiver(R"((^|-)ar(-[\d.]+)?$)");
  static const Pattern kOther(R"((^|-)(as|ld|clang-tidy|clang-format|cppcheck)(-[\d.]+)?$)");

  CommandLine step = command;
  // On a cache hit no compiler starts, so treat the cache's command as the compiler's.
  if (IsOneOf(step.program(), {"ccache", "sccache"}) && step.size() > 1) step.StepOver(1);
  const std::string program = step.program();
  if (kCompiler.Find(program)) return ReadCompiler(step);
  if (kArchiver.Find(program)) return ReadArchiver(step);
  const bool configures = (program == "cmake" && !step.Has({"--build", "-E", "-P"})) ||
                          (program == "meson" && step[1] != "test") || program == "configure";
  if (!configures && !kOther.Find(program)) return std::nullopt;
  return BuildStep();
}

}  // namespace faultline::runner::cpp
