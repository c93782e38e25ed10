#include "tests/runner/tools/situation.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <optional>

#include "absl/strings/ascii.h"
#include "common/process.h"
#include "runner/tools/test_run.h"

namespace faultline::testing {
namespace {

using runner::Ending;

fs::path NodeModules() {
  return SourceFolder() / "tests/tools/node_modules";
}

Environment ToolEnvironment(const fs::path& scratch) {
  Environment env = {
      {"PATH", fmt::format("{}:{}", (NodeModules() / ".bin").string(), GetEnv("PATH"))},
      {"LANG", "C.UTF-8"},
      {"HOME", scratch},
      {"TMPDIR", scratch},
      {"GOCACHE", BuildFolder() / "tests/go-cache"},
      {"GOPROXY", "off"},
      {"npm_config_update_notifier", "false"},
      {"RUSTUP_HOME", GetEnv("RUSTUP_HOME")},
  };
  if (env["RUSTUP_HOME"].empty()) env["RUSTUP_HOME"] = GetEnv("HOME") + "/.rustup";
  return env;
}

void WriteProject(const fs::path& tree, const Files& files) {
  Must(MakeFolders(tree));
  fs::create_directory_symlink(NodeModules(), tree / "node_modules");
  for (const auto& [name, content] : files) {
    Must(MakeFolders((tree / name).parent_path()));
    Must(WriteFile(tree / name, content, content.starts_with("#!") ? 0755 : 0644));
  }
}

Ending Execute(const runner::Invocation& invocation, const fs::path& directory, const Fd& log) {
  // A shell looks the program up on the command's own PATH, and allows no core files.
  Argv argv = {"/bin/sh", "-c", R"(ulimit -c 0; exec "$@")", "sh"};
  argv.insert(argv.end(), invocation.argv.begin(), invocation.argv.end());
  Process process =
      Must(Process::Start({argv, invocation.env, directory, {{1, log.get()}, {2, log.get()}}}));
  std::optional<int> code;
  EXPECT_TRUE(Eventually(
      [&] {
        code = process.Wait(absl::Milliseconds(50));
        return code || Exists(directory / "hanging");
      },
      absl::Minutes(4)));
  if (!code) return {.kind = Ending::Kind::kTimedOut, .detail = "it ran out of time"};
  return {.kind = Ending::Kind::kExited, .code = *code};
}

std::string SymptomSummary(const v1::Symptom& symptom) {
  std::string summary;
  if (!symptom.type().empty()) summary += " " + symptom.type();
  if (!symptom.location().empty()) summary += " at " + symptom.location();
  if (!symptom.missing_name().empty()) summary += " missing " + symptom.missing_name();
  return summary;
}

std::string WithoutPrefix(const std::string& name, std::string_view prefix) {
  return name.substr(prefix.size());
}

}  // namespace

void PrintTo(const Situation& situation, std::ostream* out) {
  *out << situation.name;
}

std::string Python() {
  const std::string chosen = GetEnv("FAULTLINE_TEST_PYTHON");
  return chosen.empty() ? "/usr/bin/python3" : chosen;
}

Observed RunSituation(const Situation& situation) {
  const TempFolder scratch = Scratch();
  const fs::path tree = fs::canonical(scratch.path()) / "a tree";
  const fs::path exchange = scratch.path() / "exchange";
  WriteProject(tree, situation.files);
  Must(MakeFolders(exchange));

  v1::TestCommand command;
  command.mutable_argv()->Assign(situation.argv.begin(), situation.argv.end());
  command.set_fails_by(situation.fails_by);
  command.set_junit_path(situation.junit_path);
  command.set_directory(situation.directory);
  Environment env = situation.env;
  env.merge(ToolEnvironment(scratch.path()));
  const auto run = Must(runner::TestRun::Prepare(
      command, env, {runner::FolderStack(tree), tree, exchange, exchange}));

  const fs::path directory = tree / situation.directory;
  const Fd log = Must(Open(scratch.path() / "log", O_WRONLY | O_CREAT | O_APPEND));
  const Ending ending = Execute(run->invocation(), directory, log);
  const fs::path report = directory / run->invocation().report_to_collect;
  if (fs::is_regular_file(report)) fs::copy_file(report, exchange / runner::kCollectedReport);

  std::string output = Must(ReadFile(scratch.path() / "log"));
  run->Observe(output);
  return {run->Judge(ending), std::move(output)};
}

std::string Summary(const v1::RunResult& result) {
  std::vector<std::string> parts;
  if (result.outcome() == v1::OUTCOME_DID_NOT_RUN) {
    parts.push_back(WithoutPrefix(Cause_Name(result.cause()), "CAUSE_") +
                    SymptomSummary(result.obstacle()));
  }
  for (const v1::Failure& failure : result.failures()) {
    const std::string kind = WithoutPrefix(FailureKind_Name(failure.kind()), "FAILURE_KIND_");
    parts.push_back(fmt::format("failed [{}] {}{}", failure.case_id(), absl::AsciiStrToLower(kind),
                                SymptomSummary(failure.symptom())));
  }
  if (result.outcome() == v1::OUTCOME_PASSED || !result.passed_cases().empty()) {
    parts.push_back(fmt::format("passed [{}]", fmt::join(result.passed_cases(), "] [")));
  }
  if (!result.adjustments().empty()) {
    parts.push_back(fmt::format("off: {}", fmt::join(result.adjustments(), ", ")));
  }
  if (result.evidence() == v1::EVIDENCE_EXIT_CODE) parts.emplace_back("by exit code");
  return fmt::format("{}", fmt::join(parts, "; "));
}

TEST_P(Outcomes, Is) {
  const auto [result, output] = RunSituation(GetParam());
  const v1::Symptom& symptom =
      result.failures().empty() ? result.obstacle() : result.failures(0).symptom();

  EXPECT_EQ(Summary(result), GetParam().expected) << symptom.message() << "\n" << output;
  EXPECT_THAT(symptom.message(), HasSubstr(GetParam().saying));
  EXPECT_EQ(result.outcome() == v1::OUTCOME_FAILED, !result.failures().empty());
  EXPECT_EQ(result.outcome() == v1::OUTCOME_DID_NOT_RUN, !result.obstacle().message().empty());
}

}  // namespace faultline::testing
