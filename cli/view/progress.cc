#include "cli/view/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/view/job_page.h"
#include "cli/view/runs.h"
#include "common/clock.h"
#include "common/signals.h"

namespace faultline::cli {
namespace {

constexpr absl::Duration kFrame = absl::Milliseconds(100);
constexpr auto kSpinner =
    std::to_array<std::string_view>({"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"});

std::string Activity(const v1::Job& job) {
  if (!job.waiting_reason().empty()) return "waiting, as " + job.waiting_reason();
  if (job.runs().empty()) return "reading the repository";
  const auto count = [&job](v1::TaskState state) {
    return std::ranges::count(job.runs(), state, &v1::Run::state);
  };
  return fmt::format("{} done, {} running, {} waiting", count(v1::TASK_STATE_DONE),
                     count(v1::TASK_STATE_RUNNING), count(v1::TASK_STATE_WAITING));
}

}  // namespace

Progress::Progress(const Stream& stream) : stream_(stream), start_(SteadyNow()) {
  if (!stream_.is_terminal()) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    while (SleepFor(kFrame, stop)) {
      const absl::MutexLock lock(&mutex_);
      if (job_) Redraw();
    }
  });
}

Progress::~Progress() {
  ticker_ = {};
  const absl::MutexLock lock(&mutex_);
  stream_.Write(EraseSequence());
}

void Progress::Update(const v1::Job& job) {
  if (!stream_.is_terminal()) {
    PrintNewRuns(job);
    return;
  }
  const absl::MutexLock lock(&mutex_);
  job_ = job;
}

void Progress::Redraw() {
  const absl::Duration elapsed = SteadyNow() - start_;
  Page page = JobPage(*job_);
  page.AddGap();
  page.Add({{kSpinner[(elapsed / kFrame) % kSpinner.size()], Tone::kAccent},
            fmt::format(" Job {}: {}", job_->id(), Activity(*job_)),
            {fmt::format("  {} s", absl::ToInt64Seconds(elapsed)), Tone::kFaint}});

  // Draw no more lines than fit, because lines that scroll off the screen cannot be erased.
  std::vector<std::string> lines = page.Render(stream_.style());
  const std::size_t room = std::max<std::size_t>(stream_.height(), 2) - 1;
  if (lines.size() > room) lines.erase(lines.begin(), lines.end() - static_cast<int>(room));

  // Turn off line wrapping while drawing, so that each line takes exactly one row.
  std::string frame = EraseSequence() + "\x1b[?7l";
  for (const std::string& line : lines) frame += line + '\n';
  stream_.Write(frame + "\x1b[?7h");
  lines_drawn_ = lines.size();
}

void Progress::PrintNewRuns(const v1::Job& job) {
  Page page;
  if (printed_.insert(0).second) page.Add({fmt::format("job {}: open", job.id())});
  // Print a waiting reason only once it has been seen twice, since most waits are brief.
  const std::string& reason = job.waiting_reason();
  times_waited_ = reason == std::exchange(waiting_reason_, reason) ? times_waited_ + 1 : 1;
  if (!reason.empty() && times_waited_ == 2) {
    page.Add({fmt::format("job {}: waiting, as {}", job.id(), reason)});
  }
  for (const v1::Run& run : job.runs()) {
    if (run.state() == v1::TASK_STATE_DONE && printed_.insert(run.task()).second) {
      page.Add({fmt::format("job {}: {} ", job.id(), run.step()), OutcomeOf(run)});
    }
  }
  stream_.Print(page);
}

std::string Progress::EraseSequence() {
  const std::size_t lines = std::exchange(lines_drawn_, 0);
  return lines == 0 ? "" : fmt::format("\r\x1b[{}A\x1b[J", lines);
}

}  // namespace faultline::cli
