#include "runner/git/hunks.h"

#include <algorithm>

#include "runner/git/libgit2.h"

namespace faultline::git {
namespace {

// Converts a diff's range, which counts from 1 and numbers an empty range by the line before it.
LineRange ToRange(int start, int lines) {
  const int begin = lines == 0 ? start : start - 1;
  return {begin, begin + lines};
}

int CollectHunk(const git_diff_delta* /*delta*/, const git_diff_hunk* hunk, void* hunks) {
  static_cast<std::vector<Hunk>*>(hunks)->push_back(
      {ToRange(hunk->old_start, hunk->old_lines), ToRange(hunk->new_start, hunk->new_lines)});
  return 0;
}

LineRange MapLine(int line, const std::vector<Hunk>& hunks) {
  int shift = 0;
  for (const Hunk& hunk : hunks) {
    if (line < hunk.before.begin) break;
    if (line < hunk.before.end) return hunk.after;
    shift = hunk.after.end - hunk.before.end;
  }
  return {line + shift, line + shift + 1};
}

}  // namespace

bool LineRange::Touches(const LineRange& other) const {
  const int shared = std::min(end, other.end) - std::max(begin, other.begin);
  return shared > 0 || (shared == 0 && (empty() || other.empty()));
}

absl::StatusOr<std::vector<Hunk>> DiffHunks(std::string_view before, std::string_view after) {
  Initialize();
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.context_lines = 0;
  std::vector<Hunk> hunks;
  RETURN_IF_ERROR(
      Check(git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(),
                             nullptr, &options, nullptr, nullptr, CollectHunk, nullptr, &hunks),
            "compare two files"));
  return hunks;
}

LineRange MapRange(const LineRange& range, const std::vector<Hunk>& hunks) {
  const int begin = MapLine(range.begin, hunks).begin;
  return {begin, range.empty() ? begin : MapLine(range.end - 1, hunks).end};
}

}  // namespace faultline::git
