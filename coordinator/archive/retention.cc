#include "coordinator/archive/retention.h"

#include <set>
#include <vector>

#include "common/clock.h"
#include "common/ids.h"
#include "coordinator/store/job_records.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {
namespace {

// An upload comes before the job that names it.
constexpr absl::Duration kUploadGrace = absl::Hours(24);
constexpr std::size_t kErasedAtOnce = 10'000;

absl::Status AddDeletions(const Reader& reader, const std::string& prefix, Writes& writes,
                          std::size_t most = std::numeric_limits<std::size_t>::max()) {
  return reader.Scan({.prefix = prefix}, [&](std::string_view key, auto /*value*/) {
    writes.emplace(key, std::nullopt);
    return writes.size() < most;
  });
}

// Every string in a record that looks like a digest, so that no kind of job can be forgotten here.
// On the wire, a string of 64 bytes follows the length byte 0x40.
void CollectDigests(std::string_view wire, std::set<std::string>& digests) {
  constexpr std::size_t kLength = 64;
  for (const std::string_view piece : Split(wire, static_cast<char>(kLength))) {
    if (IsHex(piece.substr(0, kLength), kLength)) digests.emplace(piece.substr(0, kLength));
  }
}

// Returns whether the job is kept.
absl::StatusOr<bool> SweepJob(Store& store, const JobId& id, const JobRecord& record,
                              const Retention& retention, absl::Time now) {
  const v1::Job& job = record.job();
  if (job.state() == v1::JOB_STATE_OPEN) return true;
  const absl::Duration age = now - FromProto(job.end_time());
  const bool kept = age < retention.jobs || job.verdict() == v1::VERDICT_PROVEN;

  Writes writes;
  if (!kept || age >= retention.logs) RETURN_IF_ERROR(AddDeletions(store, keys::Logs(id), writes));
  if (!kept) {
    RETURN_IF_ERROR(AddDeletions(store, keys::Tasks(id), writes));
    writes.emplace(keys::Job(id), std::nullopt);
    writes.emplace(keys::Request(id.tenant, record.request_id()), std::nullopt);
  }
  if (!writes.empty()) RETURN_IF_ERROR(store.Commit(writes, Durability::kUnsynced));
  return kept;
}

absl::Status SweepUploads(Store& store, absl::Mutex& uploads, const std::string& tenant,
                          const std::set<std::string>& named, absl::Time now) {
  using google::protobuf::Timestamp;
  const auto is_old = [now](const Timestamp& time) {
    return now - FromProto(time) >= kUploadGrace;
  };
  std::vector<std::string> unwanted;
  const auto visit = [&](std::string_view key, const Timestamp& time) {
    std::string digest(Split(key, '/').back());
    if (!named.contains(digest) && is_old(time)) unwanted.push_back(std::move(digest));
    return true;
  };
  RETURN_IF_ERROR(ScanRecords<Timestamp>(store, {.prefix = keys::UploadTime(tenant)}, visit));

  for (const std::string& digest : unwanted) {
    // The loop may wait for this lock, so it is held for one upload at a time.
    const absl::WriterMutexLock lock(&uploads);
    const std::string key = keys::UploadTime(tenant, digest);
    ASSIGN_OR_RETURN(const std::optional<Timestamp> time, GetRecord<Timestamp>(store, key));
    if (!time || !is_old(*time)) continue;
    RETURN_IF_ERROR(
        store.Commit({{key, std::nullopt}, {keys::Upload(tenant, digest), std::nullopt}},
                     Durability::kUnsynced));
  }
  return absl::OkStatus();
}

absl::Status SweepTenant(Store& store, absl::Mutex& uploads, const std::string& tenant,
                         const Retention& retention, absl::Time now, const std::stop_token& stop) {
  // One view of jobs and tasks, as a job that ends takes digests over from its tasks.
  const std::unique_ptr<Reader> snapshot = store.Snapshot();
  // Looking for digests reads every open job's tasks, and many tenants never upload.
  bool has_uploads = false;
  RETURN_IF_ERROR(snapshot->Scan({.prefix = keys::UploadTime(tenant)}, [&](auto, auto) {
    has_uploads = true;
    return false;
  }));
  std::set<std::string> named;
  const auto collect = [&named](std::string_view /*key*/, std::string_view task) {
    CollectDigests(task, named);
    return true;
  };
  const auto visit = [&](std::string_view key, const JobRecord& record) -> absl::StatusOr<bool> {
    const JobId id = keys::JobIn(key);
    ASSIGN_OR_RETURN(const bool kept, SweepJob(store, id, record, retention, now));
    if (!has_uploads) return !stop.stop_requested();
    if (kept) CollectDigests(record.SerializeAsString(), named);
    if (record.job().state() == v1::JOB_STATE_OPEN) {
      RETURN_IF_ERROR(snapshot->Scan({.prefix = keys::Tasks(id)}, collect));
    }
    return !stop.stop_requested();
  };
  RETURN_IF_ERROR(ScanRecords<JobRecord>(*snapshot, {.prefix = keys::Jobs(tenant)}, visit));
  if (!has_uploads || stop.stop_requested()) return absl::OkStatus();
  return SweepUploads(store, uploads, tenant, named, now);
}

}  // namespace

absl::Status Sweep(Store& store, absl::Mutex& uploads, const Retention& retention, absl::Time now,
                   const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const auto tenants,
                   GetRecords<v1::Tenant>(store, {.prefix = keys::kAllTenants}));
  for (const v1::Tenant& tenant : tenants) {
    if (stop.stop_requested()) break;
    RETURN_IF_ERROR(tenant.state() == v1::Tenant::STATE_DELETED
                        ? EraseTenant(store, tenant.name())
                        : SweepTenant(store, uploads, tenant.name(), retention, now, stop));
  }
  return absl::OkStatus();
}

absl::Status EraseTenant(Store& store, const std::string& tenant) {
  for (const std::string& prefix : keys::AllOf(tenant)) {
    while (true) {
      Writes writes;
      RETURN_IF_ERROR(AddDeletions(store, prefix, writes, kErasedAtOnce));
      if (writes.empty()) break;
      RETURN_IF_ERROR(store.Commit(writes, Durability::kSynced));
    }
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
