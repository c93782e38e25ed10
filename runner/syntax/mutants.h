// Chooses mutants, which are small syntactic changes to the lines that a fix added.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "faultline/v1/inspect.pb.h"
#include "runner/syntax/language.h"

namespace faultline::runner {

// A source file as of the fix commit.
struct ChangedSource {
  std::string path;
  std::string content;
  // The 1-based numbers of the lines that the fix added.
  std::set<uint32_t> added_lines;
  // Null if the language is unknown.
  const Language* language = nullptr;
};

// Chooses at most `limit` mutants, spread over files, lines and kinds of change. The order of
// `files` does not matter. Files in an unknown language, or over the limits of SyntaxTree, get no
// mutants.
v1::Mutants ChooseMutants(const std::vector<ChangedSource>& files, uint32_t limit);

}  // namespace faultline::runner
