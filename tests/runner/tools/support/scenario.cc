#include "tests/runner/tools/support/scenario.h"

#include <fmt/ranges.h>

#include <thread>

#include "absl/strings/ascii.h"
#include "common/text.h"
#include "runner/execution/toolchain.h"
#include "runner/outcome/obstacles.h"
#include "runner/outcome/test_run.h"
#include "runner/sandbox/sandbox.h"

namespace faultline::testing {
namespace {

using runner::Mount;
using runner::Termination;

constexpr std::string_view kTreeInside = "/projects/a tree";

fs::path ToolsFolder() {
  return SourceFolder() / "tests/tools";
}

// Returns a spec with the host's programs, the installed test tools, and a persistent Go build
// cache.
runner::SandboxSpec SpecWithToolchain(const fs::path& scratch) {
  const runner::HostToolchain host(CurrentEnvironment(), "", scratch);
  const runner::Toolchain toolchain = host.ToToolchain(host.host_mounts());
  const fs::path go_cache = BuildFolder() / "tests/go-cache";
  Must(MakeFolders(go_cache));

  runner::SandboxSpec spec = {.mounts = toolchain.mounts};
  spec.mounts.push_back(Mount::EmptyFolder(runner::kHomeInside));
  spec.mounts.push_back(Mount::Layered({ToolsFolder()}, scratch / "tools", ToolsFolder()));
  spec.mounts.push_back(Mount::Writable(BuildFolder() / "tests/bin", BuildFolder() / "tests/bin"));
  spec.mounts.push_back(Mount::Writable(go_cache, "/go-cache"));
  Environment env = {
      {"PATH", fmt::format("{}/node_modules/.bin:{}", ToolsFolder().string(), GetEnv("PATH"))},
      {"LANG", "C.UTF-8"},
      {"HOME", std::string(runner::kHomeInside)},
      {"GOCACHE", "/go-cache"},
      {"GOPROXY", "off"},
      {"npm_config_offline", "true"},
      {"npm_config_update_notifier", "false"},
  };
  env.insert(toolchain.env.begin(), toolchain.env.end());
  spec.steps.push_back({.env = env, .timeout = absl::Minutes(4)});
  return spec;
}

void WriteProject(const fs::path& tree, const Files& files) {
  Must(MakeFolders(tree));
  fs::create_directory_symlink(ToolsFolder() / "node_modules", tree / "node_modules");
  for (const auto& [name, content] : files) {
    Must(MakeFolders((tree / name).parent_path()));
    Must(WriteFile(tree / name, content, content.starts_with("#!") ? 0755 : 0644));
  }
}

runner::SandboxResult RunUntilItHangs(runner::Sandbox& sandbox, const runner::SandboxSpec& spec,
                                      runner::Scratch& scratch, const fs::path& marker) {
  std::stop_source hang;
  const std::jthread watcher([&](const std::stop_token& ended) {
    EXPECT_TRUE(
        Eventually([&] { return ended.stop_requested() || Exists(marker); }, absl::Minutes(5)));
    hang.request_stop();
  });
  absl::StatusOr<runner::SandboxResult> ran = sandbox.Run(spec, scratch, hang.get_token());
  if (!absl::IsCancelled(ran.status())) return Must(std::move(ran));
  return {.termination = {.kind = Termination::Kind::kTimedOut, .detail = "it ran out of time"}};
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

void PrintTo(const Scenario& scenario, std::ostream* out) {
  *out << scenario.name;
}

std::string Python() {
  const std::string chosen = GetEnv("FAULTLINE_TEST_PYTHON");
  return chosen.empty() ? "/usr/bin/python3" : chosen;
}

Observed RunScenario(const Scenario& scenario) {
  const TempFolder folder = Scratch();
  const auto sandbox = Must(runner::Sandbox::Create({.scratch_folder = folder.path() / "runs"}));
  runner::Scratch scratch = Must(sandbox->NewScratch());
  const fs::path checkout = folder.path() / "checkout";
  const fs::path tree = scratch.path() / "tree";
  const fs::path exchange = scratch.path() / "exchange";
  WriteProject(checkout, scenario.files);
  WriteProject(tree, scenario.files);
  Must(MakeFolders(exchange));

  v1::RunTask task;
  v1::TestCommand& command = *task.mutable_command();
  command.mutable_argv()->Assign(scenario.argv.begin(), scenario.argv.end());
  command.set_fails_by(scenario.fails_by);
  command.set_junit_path(scenario.junit_path);
  command.set_directory(scenario.directory);
  if (!scenario.spliced.empty()) {
    task.mutable_tree()->add_edits()->mutable_splice()->set_path(scenario.spliced);
  }
  runner::TestRun run(task, {runner::FolderStack(checkout), kTreeInside, exchange});

  Observed observed;
  runner::SandboxSpec spec = SpecWithToolchain(scratch.path());
  spec.mounts.push_back(Mount::Writable(tree, kTreeInside));
  for (const auto& [name, value] : scenario.env) spec.steps.back().env[name] = value;
  spec.steps.back().output = [&](std::string_view bytes) {
    observed.output += bytes;
    run.AddOutput(bytes);
  };
  Must(run.Prepare(spec));
  const runner::SandboxResult ran =
      RunUntilItHangs(*sandbox, spec, scratch, tree / scenario.directory / "hanging");
  observed.result = run.Judge(ran.termination, {.complete = true}, ran.trace);
  runner::CountDeclaredMissingName(scenario.fails_by, observed.result);
  return observed;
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

}  // namespace faultline::testing
