#include "proof/bisection/walk.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace faultline::proof::bisection {
namespace {

// Running ahead looks at no more moves than this for each idle slot. That bounds the runs wasted
// while one probe is slow, and the cost of a replay.
constexpr int kMovesPerSlot = 3;
constexpr int kMaxParallelSlots = 64;

}  // namespace

bool Walk::Advance() {
  while (!prober_.doubt()) {
    const Move move = search_.Next(line_.extent());
    if (move.kind == Move::Kind::kDone) break;
    if (move.kind == Move::Kind::kListMore) {
      if (!line_.ListMore()) return false;
      continue;
    }

    // The last runs are better spent on confirming a boundary than on looking beyond it. The newest
    // commit is always probed, as a walk that knows nothing has nothing to say.
    const int reserve = IsExact(search_.Failures()) ? 2 * Prober::kRunsToConfirm : 0;
    out_of_runs_ = prober_.runs_left() <= reserve && move.distance > 0;
    if (out_of_runs_) break;

    const std::optional<Reading> reading = prober_.Probe(line_[move.distance].id());
    if (!reading) {
      awaited_ = move.distance;
      RunAhead();
      return false;
    }
    readings_.emplace(move.distance, *reading);
    search_.Record(move.distance, MarkOf(*reading));
  }
  return true;
}

// Fills idle slots with the probes that the search is most likely to want next.
void Walk::RunAhead() {
  std::multimap<double, Search, std::greater<>> futures = {{1.0, search_}};
  int moves = 1 + kMovesPerSlot * std::min(prober_.idle_slots(), kMaxParallelSlots);
  while (!futures.empty() && moves-- > 0 && prober_.idle_slots() > 0 && prober_.runs_left() > 0) {
    const auto future = futures.extract(futures.begin());
    const Move move = future.mapped().Next(line_.extent());
    if (move.kind != Move::Kind::kProbe) continue;

    const auto suppose = [&](Mark mark, double chance) {
      futures.emplace(future.key() * chance, future.mapped())->second.Record(move.distance, mark);
    };
    if (const std::optional<Reading> reading = prober_.Probe(line_[move.distance].id())) {
      suppose(MarkOf(*reading), 1);
    } else {
      suppose(move.likely, move.chance);
      if (move.chance < 1) suppose(move.otherwise, 1 - move.chance);
    }
  }
}

Boundary Walk::boundary() const {
  const Bounds bounds = search_.Failures();
  Boundary boundary = {.exact = IsExact(bounds)};
  if (bounds.inside != Search::kAbove) boundary.bad = At(bounds.inside);
  if (bounds.outside) boundary.clean = At(*bounds.outside);

  const int end = bounds.outside.value_or(readings_.empty() ? 0 : readings_.rbegin()->first + 1);
  for (int distance = bounds.inside + 1; distance < end; ++distance) {
    boundary.between.push_back(&line_[distance]);
  }

  if (const auto newer = search_.SymptomChange(); newer && *newer != Search::kAbove) {
    for (int distance = *newer + 1; distance < NextBadAfter(*newer); ++distance) {
      boundary.at_symptom_change.push_back(&line_[distance]);
    }
    if (!boundary.at_symptom_change.empty()) boundary.at_symptom_change.push_back(&line_[*newer]);
  }

  int suspect = 0;
  for (const auto& [distance, reading] : readings_) {
    if (reading.state == v1::Probe::STATE_BAD) suspect = distance;
    if (!reading.lost()) continue;
    if (!boundary.lost) boundary.lost = At(distance);
    for (; distance < bounds.inside && suspect < distance; ++suspect) {
      boundary.hidden_by_losses.push_back(&line_[suspect]);
    }
  }
  return boundary;
}

std::optional<std::pair<ProbedCommit, ProbedCommit>> Walk::SymptomChange() const {
  const int newer = search_.SymptomChange().value_or(Search::kAbove);
  if (newer == Search::kAbove) return std::nullopt;
  return std::pair(At(newer), At(NextBadAfter(newer)));
}

int Walk::NextBadAfter(int distance) const {
  const auto is_bad = [](const auto& entry) { return entry.second.state == v1::Probe::STATE_BAD; };
  return std::find_if(readings_.upper_bound(distance), readings_.end(), is_bad)->first;
}

std::vector<v1::Probe> Walk::Probes() const {
  std::vector<v1::Probe> probes;
  const auto add = [&](int distance) -> v1::Probe& {
    v1::Probe& probe = probes.emplace_back();
    *probe.mutable_commit() = line_[distance];
    probe.set_distance(distance);
    return probe;
  };
  for (const auto& [distance, reading] : readings_) {
    v1::Probe& probe = add(distance);
    probe.set_state(reading.state);
    probe.set_note(reading.Note());
    probe.set_isolated(reading.isolated);
  }
  if (awaited_) add(*awaited_);
  std::ranges::sort(probes, {}, &v1::Probe::distance);
  return probes;
}

bool Walk::IsExact(const Bounds& bounds) const {
  if (bounds.outside) return *bounds.outside == bounds.inside + 1;
  // Before the first commit there was nothing, and so the test's subject was absent.
  return accept_ == Accept::kGoodOrAbsent && line_.end() == v1::History::END_ROOT &&
         bounds.inside == line_.extent().size - 1;
}

Mark Walk::MarkOf(const Reading& reading) const {
  switch (reading.state) {
    case v1::Probe::STATE_GOOD:
      return Mark::kGood;
    case v1::Probe::STATE_BAD:
      return reading.same_symptom ? Mark::kSameFailure : Mark::kOtherFailure;
    case v1::Probe::STATE_ABSENT:
      return accept_ == Accept::kGoodOrAbsent ? Mark::kAbsent : Mark::kUntestable;
    default:
      return Mark::kUntestable;
  }
}

ProbedCommit Walk::At(int distance) const {
  return {&line_[distance], readings_.at(distance)};
}

}  // namespace faultline::proof::bisection
