// Draws a bisection. A probe is a run of the test on one commit, and the epicenter is the commit
// that introduced the bug.

#include "cli/view/bisection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "common/text.h"

namespace faultline::cli {
namespace {

// The same length as commit ids have in the names of the job's runs.
constexpr std::size_t kIdLength = 12;
constexpr std::size_t kMaxProbeSubjectBytes = 40;
// If more probes than this in a row have the same state, only the first and last few are shown.
constexpr std::size_t kMaxSimilarProbesShown = 8;
constexpr std::size_t kProbesAtEachEnd = 2;

struct ProbeStyle {
  std::string_view symbol;
  std::string_view word;
  Tone tone;
};

ProbeStyle StyleOfProbe(v1::Probe::State state) {
  switch (state) {
    case v1::Probe::STATE_GOOD:
      return {"○", "good", Tone::kGood};
    case v1::Probe::STATE_BAD:
      return {"●", "bad", Tone::kBad};
    case v1::Probe::STATE_ABSENT:
      return {"◌", "absent", Tone::kPlain};
    case v1::Probe::STATE_UNTESTABLE:
      return {"?", "untestable", Tone::kWarning};
    default:
      return {"·", "open", Tone::kFaint};
  }
}

// Builds the rows of the history graph.
class Graph {
 public:
  explicit Graph(const v1::Epicenter& epicenter) : epicenter_(epicenter) {}

  // The probes must be on the same chain of commits, and have the same state.
  void AddSeries(std::span<const v1::Probe* const> probes) {
    if (probes.size() <= kMaxSimilarProbesShown) {
      for (const v1::Probe* probe : probes) Add(*probe);
      return;
    }
    AddSeries(probes.first(kProbesAtEachEnd));
    const std::size_t left_out = probes.size() - 2 * kProbesAtEachEnd;
    rows_.push_back({{MergeBars(*probes.front()) + "┆", Tone::kFaint},
                     "",
                     "",
                     "",
                     {fmt::format("{} more like these", left_out), Tone::kFaint}});
    AddSeries(probes.last(kProbesAtEachEnd));
  }

  const std::vector<Row>& rows() const { return rows_; }

 private:
  void Add(const v1::Probe& probe) {
    const std::string& id = probe.commit().id();
    const ProbeStyle style = StyleOfProbe(probe.state());
    merge_bars_[id] = MergeBars(probe) + "│ ";
    rows_.push_back({{MergeBars(probe).append(style.symbol), style.tone},
                     {style.word, style.tone},
                     {std::to_string(probe.distance()), Tone::kFaint},
                     {id.substr(0, kIdLength), Tone::kAccent},
                     {Truncate(probe.commit().subject(), kMaxProbeSubjectBytes),
                      id == epicenter_.commit() ? Tone::kStrong : Tone::kPlain},
                     Note(probe)});
  }

  // Returns the indentation of the probe's row. When the bisection descends into the branch that a
  // merge commit brought in, that branch's rows get one more vertical bar than the merge's row.
  std::string MergeBars(const v1::Probe& probe) { return merge_bars_[probe.merge_commit()]; }

  // Omits the probe's note if it equals the note in the row above.
  Span Note(const v1::Probe& probe) {
    const std::string note = Truncate(probe.note(), kMaxNoteBytes);
    std::string text = note == last_note_ ? "" : note;
    last_note_ = note;
    // The test's file was cut down to this one test, so that it could load on this commit.
    if (probe.isolated()) text.insert(0, "(cut down) ");

    const std::string& id = probe.commit().id();
    if (id == epicenter_.commit()) return {Trim("◀ epicenter " + text), Tone::kStrong};
    const bool candidate = std::ranges::count(epicenter_.candidates(), id) > 0;
    return {Trim(candidate ? "◁ candidate " + text : text), Tone::kFaint};
  }

  const v1::Epicenter& epicenter_;
  std::map<std::string, std::string> merge_bars_;
  std::string last_note_;
  std::vector<Row> rows_;
};

void AddGraph(Page& page, const v1::Epicenter& epicenter) {
  Graph graph(epicenter);
  std::vector<const v1::Probe*> series;
  for (const v1::Probe& probe : epicenter.probes()) {
    if (!series.empty() && (probe.state() != series.back()->state() ||
                            probe.merge_commit() != series.back()->merge_commit())) {
      graph.AddSeries(series);
      series.clear();
    }
    series.push_back(&probe);
  }
  graph.AddSeries(series);
  page.AddGap();
  page.AddTable({"", "test", "back", "commit"}, graph.rows());
}

void AddEpicenter(Page& page, const v1::Epicenter& epicenter) {
  std::vector<Row> rows = {
      {{"commit", Tone::kFaint}, {epicenter.commit(), Tone::kAccent}},
      {{"subject", Tone::kFaint}, {epicenter.subject(), Tone::kStrong}},
      {{"author", Tone::kFaint}, epicenter.author()},
  };
  if (epicenter.pull_request() != 0) {
    rows.push_back({{"pull request", Tone::kFaint}, fmt::format("#{}", epicenter.pull_request())});
  }
  if (!epicenter.merge_commit().empty()) {
    rows.push_back({{"merged in", Tone::kFaint}, {epicenter.merge_commit(), Tone::kAccent}});
  }
  page.AddGap();
  page.AddTable({}, rows);
}

}  // namespace

void AddBisection(Page& page, const v1::Epicenter& epicenter) {
  if (epicenter.probes().empty()) return;
  AddGraph(page, epicenter);
  if (!epicenter.commit().empty()) AddEpicenter(page, epicenter);
}

}  // namespace faultline::cli
