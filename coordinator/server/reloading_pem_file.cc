#include "coordinator/server/reloading_pem_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "common/logging.h"
#include "common/signals.h"

namespace faultline::coordinator {

absl::StatusOr<std::unique_ptr<ReloadingPemFile>> ReloadingPemFile::Create(Read read) {
  std::unique_ptr<ReloadingPemFile> self(new ReloadingPemFile(std::move(read)));
  RETURN_IF_ERROR(self->Refresh());
  self->thread_ = std::jthread(std::bind_front(&ReloadingPemFile::RefreshPeriodically, self.get()));
  return self;
}

std::string ReloadingPemFile::path() const {
  return fmt::format("/proc/self/fd/{}", file_.get());
}

absl::Status ReloadingPemFile::Refresh() {
  ASSIGN_OR_RETURN(std::string text, read_());
  if (text == text_) return absl::OkStatus();

  Fd fresh(memfd_create("pem", MFD_CLOEXEC));
  if (!fresh.valid()) return SystemError("create a file in memory");
  RETURN_IF_ERROR(WriteAll(fresh, text));
  if (file_.valid()) {
    // The swap is atomic, so a reader of the path gets the whole old text or the whole new one.
    if (dup3(fresh.get(), file_.get(), O_CLOEXEC) < 0) return SystemError("swap a file in memory");
    Log(LogLevel::kInfo, "loaded renewed certificates");
  } else {
    file_ = std::move(fresh);
  }
  text_ = std::move(text);
  return absl::OkStatus();
}

void ReloadingPemFile::RefreshPeriodically(const std::stop_token& stop) {
  absl::Status last;
  while (SleepFor(absl::Seconds(1), stop)) {
    const absl::Status status = Refresh();
    if (std::exchange(last, status) != status && !status.ok()) {
      Log(LogLevel::kError, "keeping the earlier certificates: {}", MessageOf(status));
    }
  }
}

}  // namespace faultline::coordinator
