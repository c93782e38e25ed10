#include "cli/client/embedded_coordinator.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/signals.h"
#include "coordinator/server/coordinator.h"

namespace faultline::cli {
namespace {

constexpr absl::Duration kLockPoll = absl::Milliseconds(25);

// The socket needs no token, so only the folder's permissions keep other users out.
absl::StatusOr<Fd> OpenSocketFolder(const fs::path& folder) {
  RETURN_IF_ERROR(MakeFolders(folder));
  ASSIGN_OR_RETURN(Fd fd, Open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  if (fchmod(fd.get(), 0700) != 0) return SystemError("protect " + folder.string());
  return fd;
}

}  // namespace

absl::StatusOr<std::unique_ptr<EmbeddedCoordinator>> EmbeddedCoordinator::Start(
    const fs::path& data_folder, OnFailure on_failure) {
  ASSIGN_OR_RETURN(std::optional<FileLock> lock, coordinator::TryLockDataFolder(data_folder));
  // Only a coordinator server writes admin.token, and only an embedded one makes the socket folder.
  if (!lock && Exists(data_folder / "admin.token") && !Exists(data_folder / "socket")) {
    return BadInput("a faultline-coordinator is using {}; reach it with --server",
                    data_folder.string());
  }
  ASSIGN_OR_RETURN(Fd socket_folder, OpenSocketFolder(data_folder / "socket"));
  std::unique_ptr<EmbeddedCoordinator> self(
      new EmbeddedCoordinator(data_folder, std::move(socket_folder), std::move(on_failure)));
  if (lock) {
    RETURN_IF_ERROR(self->Host(*std::move(lock)));
    return self;
  }
  self->standby_ = std::jthread([&embedded = *self](const std::stop_token& stop) {
    if (absl::Status status = embedded.StandBy(stop); !status.ok()) {
      embedded.on_failure_(std::move(status));
    }
  });
  return self;
}

EmbeddedCoordinator::EmbeddedCoordinator(fs::path data_folder, Fd socket_folder,
                                         OnFailure on_failure)
    : data_folder_(std::move(data_folder)),
      socket_folder_(std::move(socket_folder)),
      on_failure_(std::move(on_failure)) {}

EmbeddedCoordinator::~EmbeddedCoordinator() = default;

Endpoint EmbeddedCoordinator::endpoint() const {
  return {.name = "the coordinator of " + data_folder_.string(),
          .target = "unix:" + socket().string()};
}

fs::path EmbeddedCoordinator::socket() const {
  // The path goes through the descriptor, because a socket's path is limited to about 100 bytes.
  return fmt::format("/proc/self/fd/{}/coordinator", socket_folder_.get());
}

absl::Status EmbeddedCoordinator::Host(FileLock lock) {
  const coordinator::CoordinatorOptions options = {.data_folder = data_folder_,
                                                   .disk = {.min_free_bytes = uint64_t{32} << 20},
                                                   .address_policy = AddressPolicy::Unrestricted(),
                                                   .private_socket = socket(),
                                                   .on_failure = on_failure_};
  ASSIGN_OR_RETURN(coordinator_, coordinator::Coordinator::Start(options, std::move(lock)));
  return absl::OkStatus();
}

absl::Status EmbeddedCoordinator::StandBy(const std::stop_token& stop) {
  while (SleepFor(kLockPoll, stop)) {
    ASSIGN_OR_RETURN(std::optional<FileLock> lock, coordinator::TryLockDataFolder(data_folder_));
    if (lock) return Host(*std::move(lock));
  }
  return absl::OkStatus();
}

}  // namespace faultline::cli
