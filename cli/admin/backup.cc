#include "coordinator/archive/backup.h"

#include "cli/admin/admin.h"
#include "cli/admin/cells.h"
#include "cli/admin/key_file.h"
#include "cli/client/connection.h"
#include "common/text.h"
#include "coordinator/server/coordinator.h"

namespace faultline::cli {
namespace {

using coordinator::BackupSummary;

struct BackupFlags {
  ConnectionFlags connection;
  std::string folder;
  std::string key_file;
};

std::string Contents(const BackupSummary& summary) {
  return fmt::format("{}, with {}", Count(summary.records, "record"),
                     Count(summary.open_jobs, "open job"));
}

absl::StatusOr<int> Backup(const BackupFlags& flags, Connection& connection, const Stream& out) {
  const auto source = [&connection](const auto& receive) {
    return connection.client().Read<v1::BackupResponse>(v1::BackupRequest(), receive,
                                                        connection.stop());
  };
  const absl::StatusOr<BackupSummary> summary = coordinator::WriteBackup(source, flags.folder);
  RETURN_IF_ERROR(WithContext(summary.status(), "no backup was made"));
  out.Print(
      SentencePage(fmt::format("Wrote and verified {}: {}.", flags.folder, Contents(*summary))));
  if (!summary->key_ids.empty()) {
    out.Print(
        SentencePage(fmt::format("Its secrets need the encryption key {}, which it does not hold.",
                                 SummarizeList(summary->key_ids))));
  }
  return kExitGood;
}

absl::StatusOr<int> Restore(const BackupFlags& flags, const Stream& out) {
  const fs::path data = flags.connection.data_dir;
  ASSIGN_OR_RETURN(const std::optional<FileLock> lock, coordinator::TryLockDataFolder(data));
  if (!lock) return BadInput("a coordinator is using {}; restore into a new folder", data.string());
  ASSIGN_OR_RETURN(const auto keyring, LoadAvailableKeys(data, flags.key_file));
  ASSIGN_OR_RETURN(
      const BackupSummary summary,
      coordinator::RestoreBackup(flags.folder, coordinator::StoreFolder(data), keyring));
  // An admin token that is already in the folder may be unknown to the restored store. Without the
  // file, the coordinator writes a valid one when it next starts.
  RETURN_IF_ERROR(RemoveTree(data / "admin.token"));
  const std::string key_flag =
      flags.key_file.empty() ? "" : " --encryption-key-file " + flags.key_file;
  out.Print(
      SentencePage(fmt::format("Restored {}. Start faultline-coordinator with --data-dir {}{}.",
                               Contents(summary), data.string(), key_flag)));
  if (summary.losses.empty()) return kExitGood;

  out.Print(SentencePage(
      fmt::format("Left out {} that could not be decrypted. To keep them, restore into a "
                  "new folder with the key "
                  "{} as --encryption-key-file.",
                  Count(summary.losses.size(), "secret"), SummarizeList(summary.key_ids))));
  for (const std::string& loss : summary.losses) out.Print(SentencePage(loss));
  return kExitGood;
}

}  // namespace

void AddBackup(Command& program, const Console& console) {
  Command& command =
      program.Subcommand("backup", "Copy a running coordinator's data to this machine");
  BackupFlags& flags = command.NewFlags<BackupFlags>();
  command.Add("DIR", flags.folder, "A folder that does not exist yet").Required();
  AddConnectionFlags(command, flags.connection);
  command.Examples({"faultline backup /backups/faultline-monday"});
  command.OnRun([&]() -> absl::StatusOr<int> {
    // Otherwise a scheduled backup that lacks FAULTLINE_SERVER would copy an empty store and
    // succeed.
    if (flags.connection.embedded() && flags.connection.data_dir.empty()) {
      return BadInput("name the coordinator with --server, or an embedded one with --data-dir");
    }
    return Connection::With<int>(flags.connection, console.interrupt, [&](Connection& connection) {
      return Backup(flags, connection, console.out);
    });
  });
}

void AddRestore(Command& program, const Console& console) {
  Command& command =
      program.Subcommand("restore", "Make a coordinator's data folder from a backup");
  BackupFlags& flags = command.NewFlags<BackupFlags>();
  command.Add("DIR", flags.folder, "The backup").Required();
  command.Add("--data-dir DIR", flags.connection.data_dir, "A folder with no store yet").Required();
  AddKeyFileFlag(command, flags.key_file);
  command.Examples({"faultline restore /backups/faultline-monday --data-dir data"});
  command.OnRun([&] { return Restore(flags, console.out); });
}

}  // namespace faultline::cli
