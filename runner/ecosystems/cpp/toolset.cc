#include "runner/ecosystems/cpp/toolset.h"

namespace faultline::runner::cpp {

const Toolset& Tools() {
  static const Toolset kToolset = {.programs = {"ctest"},
                                   .tools = {&kCTest, &kGoogleTest},
                                   .read_build_step = ReadBuildStep,
                                   .find_indirect_inputs = FindIncludedFiles,
                                   .read_test_program = ReadTestProgram,
                                   .messages = MakeMessagePatterns(),
                                   .narrowing = MakeNarrowingRules()};
  return kToolset;
}

}  // namespace faultline::runner::cpp
