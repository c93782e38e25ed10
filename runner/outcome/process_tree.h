// What the programs that a run started say about it.
#pragma once

#include <optional>
#include <vector>

#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// The programs of the run that were compiled from a test file, in it or in the build before it.
// Those that such a program starts are part of its test.
std::vector<TestProcess> FindTestPrograms(const RunFacts& facts, const Trace& build,
                                          const Trace& run);

// The command, the last of its children to fail, the last of that one's to fail, and so on. Empty
// if the command did not fail.
std::vector<const TracedProgram*> FailureChain(const Trace& trace);

// Whether it is a compiler, a linker, a linter or an installer.
bool IsBuildStep(const TracedProgram& program);

// The file of the tree that is the program, or that it was given first, as an interpreter is its
// script. From the tree's root.
std::optional<fs::path> ScriptRunBy(const TracedProgram& program, const TreeView& tree);

// Whether it exited with a failure or was killed.
bool ProgramFailed(const TracedProgram& program);

// Whether it had not ended of its own accord when the command was stopped.
bool WasInterrupted(const TracedProgram& program);

}  // namespace faultline::runner
