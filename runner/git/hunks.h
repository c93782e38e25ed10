// Where two versions of a text differ, and where the lines of one are in the other.
#pragma once

#include <string_view>
#include <vector>

#include "common/status.h"

namespace faultline::git {

// Lines from `begin` up to but without `end`, counted from 0. An empty range is a place between
// two.
struct LineRange {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin == end; }

  // They share a line, or one is empty and lies in the other or at its edge.
  bool Touches(const LineRange& other) const;
};

struct Hunk {
  LineRange before;
  LineRange after;
};

// In order, and without context. None for binary content.
absl::StatusOr<std::vector<Hunk>> DiffHunks(std::string_view before, std::string_view after);

// The range in the later version. Where its lines were rewritten, it takes in what replaced them.
LineRange MapRange(const LineRange& range, const std::vector<Hunk>& hunks);

}  // namespace faultline::git
