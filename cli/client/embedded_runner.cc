#include "cli/client/embedded_runner.h"

#include "common/ids.h"
#include "runner/daemon/disk_space_manager.h"
#include "runner/daemon/runner.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kIdBytes = 8;
constexpr uint64_t kWantedFreeBytes = uint64_t{256} << 20;

absl::StatusOr<fs::path> LockFileOf(const fs::path& data_folder, const std::string& session_id) {
  RETURN_IF_ERROR(MakeFolders(data_folder / "commands"));
  return data_folder / "commands" / session_id;
}

// Removes the `toolchain` setting of faultline.toml from an answer. It names a set of tools that
// only a server's runners provide. The runner inside this command uses this machine's tools.
void ClearToolchain(v1::InspectResult& answer) {
  if (answer.has_fix()) answer.mutable_fix()->mutable_project()->clear_toolchain();
  if (answer.has_revision()) answer.mutable_revision()->mutable_project()->clear_toolchain();
  if (answer.has_change()) answer.mutable_change()->mutable_project()->clear_toolchain();
}

runner::Worker WithoutNamedToolchains(runner::Worker worker) {
  return [worker = std::move(worker)](const runner::TaskContext& context, const v1::Task& task) {
    absl::StatusOr<v1::TaskResult> result = worker(context, task);
    if (result.ok() && result->has_inspect()) ClearToolchain(*result->mutable_inspect());
    return result;
  };
}

absl::StatusOr<runner::Worker> MakeLocalWorker(const fs::path& cache,
                                               const EmbeddedRunnerOptions& options) {
  ASSIGN_OR_RETURN(runner::NamedPaths fixtures,
                   runner::ParseNamedPaths("--fixture", options.fixtures));
  const runner::SourceOptions sources = {
      .cache_folder = cache / "source",
      .dangerously_allow_any_repository = true,
  };
  const runner::ExecutorOptions executor = {
      .cache_folder = cache / "runs",
      .working_copy = options.working_copy,
      .host_env = CurrentEnvironment(),
      .fixtures = std::move(fixtures),
      .dangerously_give_setup_a_network = options.allow_setup_network,
  };
  ASSIGN_OR_RETURN(runner::Worker worker, runner::MakeWorker(sources, executor, options.model));
  return runner::DiskSpaceManager(sources, executor, kWantedFreeBytes).Wrap(std::move(worker));
}

absl::Status CancelIfOrphan(const fs::path& data_folder, const v1::Job& job, Client& client,
                            const std::stop_token& stop) {
  // Only a job that is tied to an EmbeddedRunner has a session id of this form.
  if (!IsHex(job.spec().session_id(), 2 * kIdBytes)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const fs::path file, LockFileOf(data_folder, job.spec().session_id()));
  ASSIGN_OR_RETURN(const std::optional<FileLock> lock,
                   FileLock::TryAcquire(file, FileLock::Mode::kShared));
  // The runner still holds its lock, so its process is alive.
  if (!lock) return absl::OkStatus();
  RETURN_IF_ERROR(client.CancelJob(job.id(), "The command that ran the job died.", stop).status());
  return RemoveTree(file);
}

}  // namespace

absl::StatusOr<std::unique_ptr<EmbeddedRunner>> EmbeddedRunner::Start(
    const fs::path& data_folder, const Endpoint& endpoint, const EmbeddedRunnerOptions& options,
    std::function<void(absl::Status)> on_failure) {
  ASSIGN_OR_RETURN(runner::Worker worker, MakeLocalWorker(data_folder / "cache", options));
  const std::string id = RandomHex(kIdBytes);
  ASSIGN_OR_RETURN(const fs::path lock_file, LockFileOf(data_folder, id));
  ASSIGN_OR_RETURN(FileLock lock, FileLock::Acquire(lock_file));

  const uint32_t slots = options.slots == 0 ? runner::DefaultSlots() : options.slots;
  v1::RunnerProfile profile = runner::MakeProfile(slots, /*toolchains=*/{});
  // A dedicated runner takes only the jobs that name its id.
  profile.set_dedicated(true);

  std::unique_ptr<EmbeddedRunner> self(new EmbeddedRunner(id, lock_file, std::move(lock)));
  self->coordinator_ = runner::ConnectToCoordinator(endpoint);
  self->runner_ = std::make_unique<runner::Runner>(id, std::move(profile), *self->coordinator_,
                                                   WithoutNamedToolchains(std::move(worker)));
  self->thread_ = std::jthread(
      [&runner = *self->runner_, on_failure = std::move(on_failure)](const std::stop_token& stop) {
        const std::stop_callback quit(stop, [&runner] { runner.Quit(); });
        if (absl::Status status = runner.Run(); !status.ok()) on_failure(std::move(status));
      });
  return self;
}

EmbeddedRunner::EmbeddedRunner(std::string id, fs::path lock_file, FileLock lock)
    : id_(std::move(id)), lock_file_(std::move(lock_file)), lock_(std::move(lock)) {}

EmbeddedRunner::~EmbeddedRunner() {
  RemoveTree(lock_file_).IgnoreError();
}

absl::Status CancelOrphans(const fs::path& data_folder, Client& client,
                           const std::stop_token& stop) {
  v1::ListJobsRequest request;
  request.set_open_only(true);
  ASSIGN_OR_RETURN(const auto open, client.ListAll<v1::ListJobsResponse>(request, stop));
  for (const v1::Job& job : open.jobs()) {
    RETURN_IF_ERROR(CancelIfOrphan(data_folder, job, client, stop));
  }
  return absl::OkStatus();
}

}  // namespace faultline::cli
