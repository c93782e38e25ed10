#include "coordinator/outbox/outbox.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "coordinator/outbox/keys.h"
#include "faultline/store/v1/outbox.pb.h"

namespace faultline::coordinator {
namespace {

using store::v1::OutboxCounters;
using store::v1::OutboxEntry;
using store::v1::OutboxLane;

constexpr absl::Duration kInitialBackoff = absl::Seconds(2);
constexpr absl::Duration kMaxBackoff = absl::Hours(1);
constexpr absl::Duration kMaxRetryDelay = absl::Hours(24);

std::string LaneKey(const Lane& lane) {
  return keys::Lane(lane.tenant, lane.channel, lane.key);
}

// Returns an empty record if the key has none.
template <typename Record>
absl::StatusOr<Record> GetOrEmpty(const Reader& reader, const std::string& key) {
  ASSIGN_OR_RETURN(std::optional<Record> record, GetRecord<Record>(reader, key));
  return std::move(record).value_or(Record());
}

absl::StatusOr<v1::Tenant::State> GetTenantState(const Reader& reader, const std::string& tenant) {
  ASSIGN_OR_RETURN(const auto record, GetOrEmpty<v1::Tenant>(reader, keys::Tenant(tenant)));
  return record.state();
}

absl::Duration Backoff(uint32_t failures, double jitter) {
  return std::min(kInitialBackoff * std::exp2(failures - 1), kMaxBackoff) * (1 - jitter / 2);
}

// Deletes the lane's first entries, whose store keys are `entries`, and resets its retry state.
absl::Status RemoveEntries(Batch& batch, const Lane& lane,
                           const std::vector<std::string>& entries) {
  ASSIGN_OR_RETURN(auto record, GetOrEmpty<OutboxLane>(batch, LaneKey(lane)));
  ASSIGN_OR_RETURN(auto counters,
                   GetOrEmpty<OutboxCounters>(batch, keys::OutboxCounters(lane.tenant)));
  for (const std::string& entry : entries) batch.Delete(entry);
  counters.set_size(counters.size() - entries.size());
  batch.Put(keys::OutboxCounters(lane.tenant), counters);

  record.set_size(record.size() - entries.size());
  record.clear_attempts();
  record.clear_attempt_time();
  record.clear_due_time();
  if (record.size() == 0) {
    batch.Delete(LaneKey(lane));
  } else {
    batch.Put(LaneKey(lane), record);
  }
  return absl::OkStatus();
}

absl::Status ScheduleRetry(Batch& batch, const Delivery& delivery, absl::Time due) {
  const absl::Time now = batch.now().wall;
  ASSIGN_OR_RETURN(auto record, GetOrEmpty<OutboxLane>(batch, LaneKey(delivery.lane)));
  record.set_attempts(delivery.attempt);
  *record.mutable_attempt_time() = ToProto(now);
  *record.mutable_due_time() = ToProto(std::min(due, now + kMaxRetryDelay));
  batch.Put(LaneKey(delivery.lane), record);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> Enqueue(Batch& batch, const Lane& lane, std::string payload) {
  const std::string key = LaneKey(lane);
  ASSIGN_OR_RETURN(auto record, GetOrEmpty<OutboxLane>(batch, key));
  ASSIGN_OR_RETURN(auto counters,
                   GetOrEmpty<OutboxCounters>(batch, keys::OutboxCounters(lane.tenant)));
  if (record.size() >= kMaxEntriesPerLane || counters.size() >= kMaxEntriesPerTenant) return false;

  counters.set_last_number(counters.last_number() + 1);
  counters.set_size(counters.size() + 1);
  batch.Put(keys::OutboxCounters(lane.tenant), counters);

  record.set_channel(lane.channel);
  record.set_key(lane.key);
  record.set_size(record.size() + 1);
  batch.Put(key, record);

  OutboxEntry entry;
  entry.set_number(counters.last_number());
  entry.set_payload(std::move(payload));
  *entry.mutable_create_time() = ToProto(batch.now().wall);
  batch.Put(keys::LaneEntry(key, entry.number()), entry);
  return true;
}

absl::Status DiscardLane(Batch& batch, const Lane& lane) {
  std::vector<std::string> entries;
  RETURN_IF_ERROR(batch.Scan({.prefix = keys::LaneEntries(LaneKey(lane))},
                             [&entries](std::string_view key, std::string_view /*value*/) {
                               entries.emplace_back(key);
                               return true;
                             }));
  return entries.empty() ? absl::OkStatus() : RemoveEntries(batch, lane, entries);
}

absl::Status RetryLaneNow(Batch& batch, const Lane& lane) {
  ASSIGN_OR_RETURN(auto record, GetOrEmpty<OutboxLane>(batch, LaneKey(lane)));
  if (record.has_due_time()) {
    record.clear_due_time();
    batch.Put(LaneKey(lane), record);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<NextDelivery>> PeekLane(const Reader& snapshot,
                                                     const std::string& lane_key, absl::Time now) {
  const std::string tenant = keys::TenantIn(lane_key);
  ASSIGN_OR_RETURN(const v1::Tenant::State state, GetTenantState(snapshot, tenant));
  ASSIGN_OR_RETURN(const auto lane, GetOrEmpty<OutboxLane>(snapshot, lane_key));
  if (state != v1::Tenant::STATE_ACTIVE || lane.size() == 0) return std::nullopt;

  // If the wall clock was set back since the last attempt, the stored due time may be far away, so
  // the entry is sent at once.
  const bool clock_went_back = now < FromProto(lane.attempt_time());
  std::optional<NextDelivery> next;
  const auto take_first = [&](std::string_view /*key*/, const OutboxEntry& entry) {
    next = {
        .delivery = {.lane = {tenant, lane.channel(), lane.key()},
                     .number = entry.number(),
                     .payload = entry.payload(),
                     .attempt = lane.attempts() + 1,
                     .last_attempt = now - FromProto(entry.create_time()) >= kMaxOutboxEntryAge},
        .wait = clock_went_back ? absl::ZeroDuration() : FromProto(lane.due_time()) - now};
    return false;
  };
  RETURN_IF_ERROR(
      ScanRecords<OutboxEntry>(snapshot, {.prefix = keys::LaneEntries(lane_key)}, take_first));
  return next;
}

absl::Status RecordDeliveryResult(const Delivery& delivery, const DeliveryResult& result,
                                  double jitter, Batch& batch) {
  const std::string entry = keys::LaneEntry(LaneKey(delivery.lane), delivery.number);
  ASSIGN_OR_RETURN(const v1::Tenant::State state, GetTenantState(batch, delivery.lane.tenant));
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, batch.Get(entry));
  // Nothing is written for a deleted tenant, since its records may already have been erased.
  if (!stored || state == v1::Tenant::STATE_DELETED) return absl::OkStatus();

  if (result.outcome == DeliveryResult::Outcome::kRetry && !delivery.last_attempt) {
    const absl::Time due = batch.now().wall + Backoff(delivery.attempt, jitter);
    RETURN_IF_ERROR(ScheduleRetry(batch, delivery, std::max(due, result.not_before)));
  } else {
    RETURN_IF_ERROR(RemoveEntries(batch, delivery.lane, {entry}));
  }
  return result.record ? result.record(batch) : absl::OkStatus();
}

}  // namespace faultline::coordinator
