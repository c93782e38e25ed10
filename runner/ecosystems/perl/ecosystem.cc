// Perl's tests report in TAP (the Test Anything Protocol), which the runner reads for any language.
// So this file only recognises code that fails to compile or load.

#include "runner/ecosystems/perl/ecosystem.h"

#include <vector>

#include "runner/tools/toolset.h"

namespace faultline::runner::perl {
namespace {

std::vector<OutputPattern> OutputPatterns() {
  using enum OutputPattern::Meaning;
  return {
      {R"(Can't locate \S+ in @INC)", kCouldNotLoad, v1::CAUSE_IMPORT_ERROR},
      {R"(syntax error at .+ line \d+, |Compilation failed in require)", kCouldNotLoad,
       v1::CAUSE_COLLECTION_ERROR},
      {R"(Execution of .+ aborted due to compilation errors|BEGIN failed--compilation aborted)",
       kCouldNotLoad, v1::CAUSE_COLLECTION_ERROR},
      {R"(Can't open perl script )", kCouldNotLoad, v1::CAUSE_NOTHING_MATCHED},
  };
}

}  // namespace

const Ecosystem& Definition() {
  static const Toolset kToolset = {
      // Compiling a file also loads the modules that it uses, so search the usual folders.
      .syntax_checks = {{.interpreters = "perl",
                         .extension = R"(\.(pl|pm|t))",
                         .argv = {"perl", "-Ilib", "-I.", "-c"}}},
      .messages = {.output_patterns = OutputPatterns()}};
  static const Ecosystem kEcosystem{.name = "perl", .toolset = &kToolset};
  return kEcosystem;
}

}  // namespace faultline::runner::perl
