#pragma once

#include "runner/tools/toolset.h"

namespace faultline::runner::cpp {

const Toolset& Tools();

// Its parts.
extern const Tool kGoogleTest, kCTest;
NarrowingRules MakeNarrowingRules();
MessagePatterns MakeMessagePatterns();
std::optional<BuildStep> ReadBuildStep(const CommandLine& command);
void ReadTestProgram(const TestProgram& program, Report& report);

bool HasGoogleTestFlag(const CommandLine& command);

// Whether a GoogleTest assertion is within SetUp or TearDown, which only its source shows.
bool IsInFixture(const Problem& problem, const TreeView& tree);

}  // namespace faultline::runner::cpp
