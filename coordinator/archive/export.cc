#include "coordinator/archive/export.h"

#include "common/limits.h"
#include "coordinator/core/job_view.h"
#include "coordinator/memory/keys.h"
#include "coordinator/store/records.h"
#include "coordinator/store/uploads.h"

namespace faultline::coordinator {
namespace {

// Collects items into messages of about half a MiB, and sends each when it is full. Such a message
// plus the largest possible item stays under the message size limit.
template <typename Message, typename Item>
class MessageBatcher {
 public:
  MessageBatcher(Item* (Message::*add)(), const std::function<absl::Status(const Message&)>& send)
      : add_(add), send_(send) {}

  // Adds an item for each record under the prefix. `fill(key, value, item)` sets the item, or
  // leaves it empty to skip the record.
  template <typename Fill>
  absl::Status AddAll(const Reader& reader, const std::string& prefix, Fill fill) {
    absl::Status status;
    RETURN_IF_ERROR(
        reader.Scan({.prefix = prefix}, [&](std::string_view key, std::string_view value) {
          Item item;
          status = fill(key, value, item);
          const std::size_t size = item.ByteSizeLong();
          if (size > 0) *(message_.*add_)() = std::move(item);
          bytes_ += size;
          if (status.ok() && bytes_ > kMebibyte / 2) status = Flush();
          return status.ok();
        }));
    return status;
  }

  absl::Status Flush() {
    bytes_ = 0;
    return send_(std::exchange(message_, {}));
  }

 private:
  Item* (Message::*add_)();
  const std::function<absl::Status(const Message&)>& send_;
  Message message_;
  std::size_t bytes_ = 0;
};

// Returns a `fill` function that exports a record unchanged in the given field.
template <typename Record>
auto AsStored(Record* (v1::ExportedItem::*field)()) {
  return [field](std::string_view key, std::string_view value, v1::ExportedItem& item) {
    ASSIGN_OR_RETURN(*(item.*field)(), ParseRecord<Record>(key, value));
    return absl::OkStatus();
  };
}

absl::Status AsLogPiece(std::string_view key, std::string_view value, v1::ExportedItem& item) {
  const keys::LogPosition place = keys::LogPositionIn(key);
  v1::ExportedItem::LogPiece& piece = *item.mutable_log();
  piece.set_job_id(std::to_string(keys::JobIn(key).number));
  piece.set_task(place.task);
  piece.set_attempt(place.attempt);
  piece.set_offset(place.offset);
  piece.set_data(std::string(value));
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadBackup(const Reader& snapshot,
                        const std::function<absl::Status(const v1::BackupResponse&)>& send) {
  MessageBatcher batcher(&v1::BackupResponse::add_records, send);
  RETURN_IF_ERROR(batcher.AddAll(snapshot, "", [](auto key, auto value, auto& record) {
    record.set_key(std::string(key));
    record.set_value(std::string(value));
    return absl::OkStatus();
  }));
  return batcher.Flush();
}

absl::Status ExportTenant(
    const Reader& snapshot, const std::string& tenant,
    const std::function<absl::Status(const v1::ExportTenantResponse&)>& send) {
  using Item = v1::ExportedItem;
  const auto as_job = [&snapshot](std::string_view key, auto /*value*/, Item& item) {
    ASSIGN_OR_RETURN(const JobRecords job, LoadJob(snapshot, keys::JobIn(key)));
    *item.mutable_job() = ViewOf(job);
    return absl::OkStatus();
  };
  const auto as_upload = [&](std::string_view key, auto /*time*/, Item& item) {
    const std::string_view digest = Split(key, '/').back();
    ASSIGN_OR_RETURN(std::optional<std::string> content, ReadUpload(snapshot, tenant, digest));
    if (!content) return absl::OkStatus();
    item.mutable_upload()->set_digest(std::string(digest));
    item.mutable_upload()->set_content(*std::move(content));
    return absl::OkStatus();
  };
  MessageBatcher batcher(&v1::ExportTenantResponse::add_items, send);
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Tenant(tenant), AsStored(&Item::mutable_tenant)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::User(tenant), AsStored(&Item::mutable_user)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Runner(tenant), AsStored(&Item::mutable_runner)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Jobs(tenant), as_job));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Logs(tenant), AsLogPiece));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::UploadTime(tenant), as_upload));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Ledger(tenant), AsStored(&Item::mutable_usage)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Labs(tenant), AsStored(&Item::mutable_labs)));
  RETURN_IF_ERROR(
      batcher.AddAll(snapshot, keys::Repositories(tenant), AsStored(&Item::mutable_repository)));
  RETURN_IF_ERROR(
      batcher.AddAll(snapshot, keys::Incidents(tenant), AsStored(&Item::mutable_incident)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Tests(tenant), AsStored(&Item::mutable_test)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Trials(tenant), AsStored(&Item::mutable_trial)));
  RETURN_IF_ERROR(
      batcher.AddAll(snapshot, keys::AllChecks(tenant), AsStored(&Item::mutable_checks)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::Feed(tenant), AsStored(&Item::mutable_activity)));
  RETURN_IF_ERROR(batcher.AddAll(snapshot, keys::AuditLog(tenant), AsStored(&Item::mutable_audit)));
  return batcher.Flush();
}

}  // namespace faultline::coordinator
