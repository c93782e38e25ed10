#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "runner/launcher/protocol.h"
#include "runner/outcome/run_facts.h"
#include "runner/tools/output.h"

namespace faultline::runner {

// Tracks one run of a test tool or an interpreter, such as pytest, from its start to its report.
// The program runs in the sandbox under the launcher, a wrapper that asks the runner how to start
// it, and relays its output and exit status.
class ToolSession {
 public:
  struct Context {
    // The source tree under test, with its root as the current directory.
    TreeView tree;
    // The host path of the exchange folder, through which tools get plugins and return reports. The
    // sandbox can write it, so it is untrusted: the test may leave symlinks and pipes here.
    fs::path exchange;
    // Decides whether the script that an interpreter runs is a test.
    TestFilePredicate is_test_script;
  };

  // Returns null if the program should run unchanged. `number` must be unique within the run.
  // `executable` is null for a program of the toolchain.
  static std::unique_ptr<ToolSession> Start(const Context& context, int number,
                                            const launcher::Request& request, const Fd* executable);

  ToolSession(const Tool& tool, fs::path folder, Launch launch,
              std::unique_ptr<ReportReader> reader);

  // Returns the launcher's instructions: the rewritten command, and the files to create for it.
  launcher::Reply Reply() const;

  void AddOutput(std::string_view bytes) { output_.Add(bytes); }

  // Returns nullopt if the program ran no test, or if nothing but its exit code shows how it went,
  // as when a test script exits with an error but raised no exception.
  std::optional<TestProcess> Finish(std::optional<Termination> termination);

 private:
  std::optional<TestProcess> AsScript(TestProcess process) const;

  const Tool& tool_;
  // This program's subfolder of the exchange folder, on the host.
  fs::path folder_;
  Launch launch_;
  std::unique_ptr<ReportReader> reader_;
  OutputSplitter output_;
};

}  // namespace faultline::runner
