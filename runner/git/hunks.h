// Finds where two versions of a text differ, and maps line ranges from one version to the other.
#pragma once

#include <string_view>
#include <vector>

#include "common/status.h"

namespace faultline::git {

// The lines [begin, end), counted from 0. An empty range is a position between two lines.
struct LineRange {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin == end; }

  // Returns whether the ranges share a line, or one is empty and lies within or at the edge of the
  // other.
  bool Touches(const LineRange& other) const;
};

// The lines that one change replaces, and the lines that replace them.
struct Hunk {
  LineRange before;
  LineRange after;
};

// Returns the hunks in order, without context lines. Returns none for binary content.
absl::StatusOr<std::vector<Hunk>> DiffHunks(std::string_view before, std::string_view after);

// Maps a range to the later version. Lines that were rewritten map to the lines that replaced them.
LineRange MapRange(const LineRange& range, const std::vector<Hunk>& hunks);

}  // namespace faultline::git
