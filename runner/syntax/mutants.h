// Small changes to the lines that a fix added, found by syntax tree.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "faultline/v1/inspect.pb.h"
#include "runner/syntax/language.h"

namespace faultline::runner {

// A source file as it is on the fix.
struct ChangedSource {
  std::string path;
  std::string content;
  // Counted from 1.
  std::set<uint32_t> added_lines;
  // Null if it is not known.
  const Language* language = nullptr;
};

// Chooses at most `limit` mutants, spread over files, lines and kinds of change. The order of
// `files` does not matter. Files in an unknown language, or past the limits of SyntaxTree, have
// no mutants.
v1::Mutants ChooseMutants(const std::vector<ChangedSource>& files, uint32_t limit);

}  // namespace faultline::runner
