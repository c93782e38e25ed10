#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "runner/launcher/protocol.h"
#include "runner/outcome/run_facts.h"
#include "runner/tools/output.h"

namespace faultline::runner {

// One program that the launcher supervises, from its start to its report.
class ToolSession {
 public:
  struct Context {
    // From its root.
    TreeView tree;
    // On the host. The test may leave anything here, links and pipes included.
    fs::path exchange;
    // Whether a file that an interpreter is started with is a test.
    TestFilePredicate is_test_script;
  };

  // Null if the program is to run as it is. `number` is unique within the run. `executable` is null
  // for a program of the toolchain.
  static std::unique_ptr<ToolSession> Start(const Context& context, int number,
                                            const launcher::Request& request, const Fd* executable);

  ToolSession(const Tool& tool, fs::path folder, Launch launch,
              std::unique_ptr<ReportReader> reader);

  launcher::Reply Reply() const;

  void AddOutput(std::string_view bytes) { output_.Add(bytes); }

  // Nothing if the program has turned out to run no test, or to give only an exit code.
  std::optional<TestProcess> Finish(std::optional<Termination> termination);

 private:
  std::optional<TestProcess> AsScript(TestProcess process) const;

  const Tool& tool_;
  // Its exchange folder, on the host.
  fs::path folder_;
  Launch launch_;
  std::unique_ptr<ReportReader> reader_;
  OutputSplitter output_;
};

}  // namespace faultline::runner
