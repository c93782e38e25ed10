// The order in which a bisection probes a line of commits. It knows them only by their distance
// from the newest one.
#pragma once

#include <map>
#include <optional>

namespace faultline::proof::bisection {

enum class Mark {
  // Fails as the commit before the fix does.
  kSameFailure,
  kOtherFailure,
  kGood,
  kAbsent,
  kUntestable,
};

// How much of the line is known.
struct Extent {
  int size = 0;
  bool complete = false;
  // A distance that no stride may jump over.
  std::optional<int> stop;
};

struct Move {
  enum class Kind { kProbe, kListMore, kDone };

  Kind kind;
  int distance = 0;
  // A guess at the probe's mark, for running ahead.
  Mark likely = Mark::kSameFailure;
  Mark otherwise = Mark::kGood;
  double chance = 0;
};

// The newest place where a run of like commits ends. All probes in between were untestable.
struct Bounds {
  // The oldest commit of the run.
  int inside;
  // The newest commit beyond it, if one is known.
  std::optional<int> outside;
};

// Steps back in doubling strides until the test stops failing, and then halves what is left. The
// next move follows from the marks alone.
class SearchOrder {
 public:
  // The line hangs from a commit at distance -1, which is taken to fail.
  static constexpr int kAnchorDistance = -1;

  void Record(int distance, Mark mark) { marks_[distance] = mark; }
  Mark MarkAt(int distance) const { return marks_.at(distance); }

  Move Next(const Extent& extent) const;

  // Where the test stops failing.
  Bounds Failures() const;

  // The oldest commit known to fail the same way, if the next that could be tested fails another.
  std::optional<int> SymptomChange() const;

 private:
  Bounds BoundsOf(bool (*belongs)(Mark)) const;
  std::optional<Move> Stride(const Extent& extent) const;
  std::optional<Move> HalveAnEdge(const Bounds& bounds) const;
  std::optional<Move> LookForAPass(const Bounds& bounds) const;
  std::optional<Move> HalveTheWidestGap(const Bounds& bounds) const;
  std::optional<Move> HalveGapAfter(int newer) const;

  std::map<int, Mark> marks_ = {{kAnchorDistance, Mark::kSameFailure}};
};

}  // namespace faultline::proof::bisection
