#include "runner/cache/tally.h"

#include <fcntl.h>
#include <unistd.h>

#include <functional>

#include "absl/time/clock.h"

namespace faultline::runner {
namespace {

// What a killed process left uncounted is found after this long.
constexpr absl::Duration kSurveyEvery = absl::Minutes(10);

// The file's bytes. It never leaves the host.
struct Total {
  void Add(const Usage& more) {
    usage.bytes += more.bytes;
    usage.entries += more.entries;
  }

  Usage usage;
  int64_t surveyed_unix_seconds = 0;
};

// False if the total could not be kept.
bool Update(const fs::path& file, const std::function<void(Total&)>& change) {
  const absl::StatusOr<FileLock> lock = FileLock::Acquire(file);
  const absl::StatusOr<Fd> fd = Open(file, O_RDWR);
  if (!lock.ok() || !fd.ok()) return false;
  Total total;
  if (pread(fd->get(), &total, sizeof total, 0) != sizeof total) total = {};
  change(total);
  return pwrite(fd->get(), &total, sizeof total, 0) == sizeof total;
}

}  // namespace

bool Tally::AddWithin(const Usage& added, const Usage& bound) const {
  bool within = false;
  const bool kept = Update(file_, [&](Total& total) {
    const absl::Time now = absl::Now();
    const absl::Duration age = now - absl::FromUnixSeconds(total.surveyed_unix_seconds);
    total.Add(added);
    within = !total.usage.Exceeds(bound) && absl::AbsDuration(age) < kSurveyEvery;
    if (!within) total = {.surveyed_unix_seconds = absl::ToUnixSeconds(now)};
  });
  return kept && within;
}

void Tally::AddSurveyed(const Usage& found) const {
  Update(file_, [&](Total& total) { total.Add(found); });
}

}  // namespace faultline::runner
