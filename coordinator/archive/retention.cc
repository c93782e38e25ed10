#include "coordinator/archive/retention.h"

#include <limits>
#include <set>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "common/ids.h"
#include "coordinator/core/core.h"
#include "coordinator/memory/keys.h"
#include "coordinator/store/job_records.h"
#include "coordinator/store/records.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {
namespace {

using google::protobuf::Timestamp;

// An upload comes before the job that names it.
constexpr absl::Duration kUploadGrace = absl::Hours(24);

// Until then, whoever presents the token is told that it has expired.
constexpr absl::Duration kExpiredTokensKept = absl::Hours(7 * 24);

// A longer commit would hold up the loop's.
constexpr std::size_t kMaxDeletionsPerBatch = 1000;

absl::Status AddDeletions(const Reader& reader, const std::string& prefix, Writes& writes,
                          std::size_t limit = std::numeric_limits<std::size_t>::max()) {
  return reader.Scan({.prefix = prefix}, [&](std::string_view key, auto /*value*/) {
    writes.emplace(key, std::nullopt);
    return writes.size() < limit;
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

// One sweep of one tenant's records.
class TenantSweep {
 public:
  TenantSweep(Store& store, const RunInLoop& in_loop, const Retention& retention, absl::Time now,
              std::string tenant, std::stop_token stop)
      : store_(store),
        in_loop_(in_loop),
        retention_(retention),
        now_(now),
        tenant_(std::move(tenant)),
        stop_(std::move(stop)) {}

  absl::Status Run() {
    absl::Status status = SweepJobsAndUploads();
    status.Update(SweepChecks());
    status.Update(SweepFeed());
    status.Update(SweepTokens());
    return status;
  }

 private:
  absl::Duration AgeOf(const Timestamp& time) const { return now_ - FromProto(time); }

  // Calls `visit(key, value)` until it fails or the sweep is stopped.
  absl::Status ForEach(const Reader& reader, const std::string& prefix,
                       absl::FunctionRef<absl::Status(std::string_view, std::string_view)> visit) {
    absl::Status status;
    RETURN_IF_ERROR(reader.Scan({.prefix = prefix}, [&](auto key, auto value) {
      status = visit(key, value);
      return status.ok() && !stop_.stop_requested();
    }));
    return status;
  }

  // Deletes the records that `is_over` accepts. A damaged one is left.
  template <typename Record, typename IsOver>
  absl::Status DeleteWhere(const std::string& prefix, IsOver is_over) {
    Writes writes;
    RETURN_IF_ERROR(ForEach(store_, prefix, [&](std::string_view key, std::string_view value) {
      const absl::StatusOr<Record> record = ParseRecord<Record>(key, value);
      if (record.ok() && is_over(*record)) writes.emplace(key, std::nullopt);
      if (writes.size() < kMaxDeletionsPerBatch) return absl::OkStatus();
      return store_.Commit(std::exchange(writes, {}), Durability::kUnsynced);
    }));
    return writes.empty() ? absl::OkStatus() : store_.Commit(writes, Durability::kUnsynced);
  }

  // For what the loop may change: deletes the keys under `prefix`, unless the record at `key` is no
  // longer `value`. That record goes too.
  absl::Status DeleteIfUnchanged(const std::string& key, std::string_view value,
                                 const std::string& prefix) {
    Writes writes = {{key, std::nullopt}};
    RETURN_IF_ERROR(AddDeletions(store_, prefix, writes));
    return in_loop_([&](Turn& turn) {
      ASSIGN_OR_RETURN(const std::optional<std::string> present, turn.batch.Get(key));
      if (present != value) return absl::OkStatus();
      for (const auto& [deleted, nothing] : writes) turn.batch.Delete(deleted);
      return absl::OkStatus();
    });
  }

  // Returns whether the job is kept.
  absl::StatusOr<bool> SweepJob(const JobId& id, const JobRecord& record) {
    const v1::Job& job = record.job();
    if (job.state() == v1::JOB_STATE_OPEN) return true;
    const absl::Duration age = AgeOf(job.end_time());
    const bool kept = age < retention_.jobs || job.verdict() == v1::VERDICT_PROVEN;

    Writes writes;
    if (!kept || age >= retention_.logs) {
      RETURN_IF_ERROR(AddDeletions(store_, keys::Logs(id), writes));
    }
    if (!kept) {
      RETURN_IF_ERROR(AddDeletions(store_, keys::Tasks(id), writes));
      RETURN_IF_ERROR(AddDeletions(store_, keys::Chunks(id), writes));
      writes.emplace(keys::Job(id), std::nullopt);
      writes.emplace(keys::Request(id.tenant, record.request_id()), std::nullopt);
    }
    if (!writes.empty()) RETURN_IF_ERROR(store_.Commit(writes, Durability::kUnsynced));
    return kept;
  }

  absl::Status SweepJobsAndUploads() {
    // One view of jobs and tasks, as a job that ends takes digests over from its tasks.
    const std::unique_ptr<Reader> snapshot = store_.Snapshot();

    // Looking for digests reads every open job's tasks, and many tenants never upload.
    bool has_uploads = false;
    RETURN_IF_ERROR(snapshot->Scan({.prefix = keys::UploadTime(tenant_)}, [&](auto, auto) {
      has_uploads = true;
      return false;
    }));

    // A task names no digest but those of its job's spec and results, so chunks need no search.
    std::set<std::string> named;
    const auto collect = [&](std::string_view /*key*/, std::string_view record) {
      CollectDigests(record, named);
      return absl::OkStatus();
    };
    const auto visit = [&](std::string_view key, std::string_view value) {
      const JobId id = keys::JobIn(key);
      // The age of a damaged job is not known, so it is kept.
      const absl::StatusOr<JobRecord> record = ParseRecord<JobRecord>(key, value);
      ASSIGN_OR_RETURN(const bool kept, record.ok() ? SweepJob(id, *record) : true);
      if (!has_uploads || !kept) return absl::OkStatus();
      CollectDigests(value, named);
      const bool ended = record.ok() && record->job().state() != v1::JOB_STATE_OPEN;
      if (ended && !record->lacks_findings()) return absl::OkStatus();
      return ForEach(*snapshot, keys::Tasks(id), collect);
    };
    RETURN_IF_ERROR(ForEach(*snapshot, keys::Jobs(tenant_), visit));
    if (stop_.stop_requested()) return absl::OkStatus();
    return SweepUploads(*snapshot, named);
  }

  absl::Status SweepUploads(const Reader& snapshot, const std::set<std::string>& named) {
    return ForEach(snapshot, keys::UploadTime(tenant_), [&](auto key, auto value) {
      const std::string digest(Split(key, '/').back());
      const absl::StatusOr<Timestamp> time = ParseRecord<Timestamp>(key, value);
      if (named.contains(digest) || !time.ok() || AgeOf(*time) < kUploadGrace) {
        return absl::OkStatus();
      }
      return DeleteIfUnchanged(std::string(key), value, keys::Upload(tenant_, digest));
    });
  }

  absl::StatusOr<bool> IsStillNeeded(const v1::Check& check) const {
    if (check.has_waiver() || !check.next_job_id().empty()) return true;
    ASSIGN_OR_RETURN(const auto job, store_.Get(keys::Job(ParseJobId(tenant_, check.job_id()))));
    return job.has_value();
  }

  absl::Status SweepChecks() {
    return ForEach(store_, keys::AllChecks(tenant_), [&](auto key, auto value) {
      const absl::StatusOr<v1::Checks> checks = ParseRecord<v1::Checks>(key, value);
      // Checks that were withdrawn name no job, and wait for a new one.
      if (!checks.ok() || (checks->guard().job_id().empty() && checks->gate().job_id().empty())) {
        return absl::OkStatus();
      }
      ASSIGN_OR_RETURN(const bool guard_needed, IsStillNeeded(checks->guard()));
      ASSIGN_OR_RETURN(const bool gate_needed, IsStillNeeded(checks->gate()));
      if (guard_needed || gate_needed) return absl::OkStatus();
      return DeleteIfUnchanged(std::string(key), value, std::string(key) + '/');
    });
  }

  absl::Status SweepFeed() {
    return DeleteWhere<v1::Activity>(keys::Feed(tenant_), [this](const v1::Activity& event) {
      return AgeOf(event.time()) >= retention_.jobs;
    });
  }

  absl::Status SweepTokens() {
    using store::v1::TokenRecord;
    return DeleteWhere<TokenRecord>(keys::Token(tenant_), [this](const TokenRecord& record) {
      const v1::Token& token = record.token();
      if (token.has_expire_time() && AgeOf(token.expire_time()) >= kExpiredTokensKept) return true;
      return token.revoked() && AgeOf(token.create_time()) >= retention_.jobs;
    });
  }

  Store& store_;
  const RunInLoop& in_loop_;
  const Retention& retention_;
  absl::Time now_;
  std::string tenant_;
  std::stop_token stop_;
};

}  // namespace

absl::Status Sweep(Store& store, const RunInLoop& in_loop, const Retention& retention,
                   absl::Time now, const std::stop_token& stop) {
  std::vector<std::string> kept = {kHostedOwner};
  std::vector<std::string> deleted;
  RETURN_IF_ERROR(store.Scan({.prefix = keys::kAllTenants}, [&](auto key, auto value) {
    const auto state = ParseRecord<v1::Tenant>(key, value).value_or(v1::Tenant()).state();
    (state == v1::Tenant::STATE_DELETED ? deleted : kept).push_back(keys::TenantIn(key));
    return true;
  }));

  absl::Status status;
  for (const std::string& tenant : deleted) {
    if (!stop.stop_requested()) status.Update(EraseTenant(store, tenant));
  }
  for (const std::string& tenant : kept) {
    if (stop.stop_requested()) break;
    status.Update(TenantSweep(store, in_loop, retention, now, tenant, stop).Run());
  }
  return status;
}

absl::Status EraseTenant(Store& store, const std::string& tenant) {
  for (const std::string& prefix : keys::AllOf(tenant)) {
    while (true) {
      Writes writes;
      RETURN_IF_ERROR(AddDeletions(store, prefix, writes, kMaxDeletionsPerBatch));
      if (writes.empty()) break;
      RETURN_IF_ERROR(store.Commit(writes, Durability::kSynced));
    }
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
