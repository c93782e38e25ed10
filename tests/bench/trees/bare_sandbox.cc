#include "tests/bench/trees/bare_sandbox.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/process.h"
#include "common/text.h"

namespace faultline::testing {
namespace {

constexpr std::string_view kRecorder = R"(#!/bin/sh
here=${0%/*}
printf '%s\n' "$@" > "$here/arguments"
for word; do
  case $previous in --file | --ro-bind-data) cat "/proc/self/fd/$word" > "$here/fd-$word" ;; esac
  previous=$word
done
exec bwrap "$@"
)";

// This is the start of the name of a run's scratch folder.
constexpr std::string_view kScratchMark = "/faultline-run-";

}  // namespace

absl::StatusOr<fs::path> BareSandbox::WriteRecorder(const fs::path& folder) {
  RETURN_IF_ERROR(MakeFolders(folder));
  RETURN_IF_ERROR(WriteFile(folder / "recorder", kRecorder, 0755));
  return folder / "recorder";
}

absl::StatusOr<BareSandbox> BareSandbox::Load(const fs::path& folder) {
  ASSIGN_OR_RETURN(const std::string recorded, ReadFile(folder / "arguments"));
  BareSandbox sandbox;
  sandbox.folder_ = folder;
  const std::vector<std::string_view> words = Lines(recorded);
  for (auto word = words.begin(); *word != "--"; ++word) {
    if (*word == "--seccomp") {
      ++word;
    } else {
      // Empty this file: it names the runner's library, which a bare sandbox does not have.
      if (*word == "/etc/ld.so.preload") {
        RETURN_IF_ERROR(WriteFile(folder / ("fd-" + sandbox.arguments_.back()), ""));
      }
      sandbox.arguments_.emplace_back(*word);
    }
  }
  return sandbox;
}

absl::StatusOr<absl::Duration> BareSandbox::Run() const {
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create(folder_));
  ProcessSpec spec = {.argv = {"bwrap"}, .fds = {{STDERR_FILENO, STDERR_FILENO}}};
  std::vector<Fd> files;
  for (std::string word : arguments_) {
    if (spec.argv.back() == "--file" || spec.argv.back() == "--ro-bind-data") {
      ASSIGN_OR_RETURN(files.emplace_back(), Open(folder_ / ("fd-" + word), O_RDONLY));
      spec.fds[std::stoi(word)] = files.back().get();
    } else if (const std::size_t mark = word.find(kScratchMark); mark != std::string::npos) {
      word = scratch.path() / word.substr(word.find('/', mark + 1) + 1);
      RETURN_IF_ERROR(MakeFolders(word));
    }
    spec.argv.push_back(std::move(word));
  }
  spec.argv.insert(spec.argv.end(), {"--", "/bin/true"});

  const absl::Time start = SteadyNow();
  ASSIGN_OR_RETURN(Process process, Process::Start(spec));
  if (process.Wait(absl::Minutes(1)) != 0) return Fault("bare bubblewrap failed");
  return SteadyNow() - start;
}

}  // namespace faultline::testing
