#include "tests/sim/generators/round_trip.h"

#include <map>
#include <memory>

#include "common/messages.h"
#include "coordinator/core/job_view.h"
#include "coordinator/store/job_records.h"
#include "faultline/v1/fleet_service.pb.h"
#include "faultline/v1/memory.pb.h"
#include "faultline/v1/memory_service.pb.h"
#include "faultline/v1/notification_service.pb.h"

namespace faultline::sim {
namespace {

using google::protobuf::Message;

// Returns the type of the record at this key, or null if the API does not send that kind as stored.
const Message* TypeStoredUnder(const std::string& key) {
  static const std::map<std::string, const Message*> types = {
      {"activity", &v1::Activity::default_instance()},
      {"audit", &v1::AuditEvent::default_instance()},
      {"billed", &google::protobuf::Duration::default_instance()},
      {"checks", &v1::Checks::default_instance()},
      {"incident", &v1::Incident::default_instance()},
      {"labs", &v1::Labs::default_instance()},
      {"receiver-log", &v1::Notification::default_instance()},
      {"repository", &v1::KnownRepository::default_instance()},
      {"runner", &v1::Runner::default_instance()},
      {"tenant", &v1::Tenant::default_instance()},
      {"test", &v1::MemoryTest::default_instance()},
      {"token", &store::v1::TokenRecord::default_instance()},
      {"trial", &v1::Trial::default_instance()},
      {"usage", &v1::UsageEntry::default_instance()},
      {"user", &v1::User::default_instance()},
  };
  const auto found = types.find(key.substr(0, key.find('/')));
  return found == types.end() ? nullptr : found->second;
}

absl::Status CheckRecord(const coordinator::Reader& store, const std::string& key) {
  ASSIGN_OR_RETURN(const std::optional<std::string> value, store.Get(key));
  if (!value) return absl::OkStatus();
  // Parse strictly here, because LoadJob would repair invalid UTF-8.
  if ((key.starts_with("task/") && !coordinator::TaskRecord().ParseFromString(*value)) ||
      (key.starts_with("job/") && !coordinator::JobRecord().ParseFromString(*value))) {
    return absl::DataLossError("it does not parse");
  }
  if (key.starts_with("job/")) {
    ASSIGN_OR_RETURN(const auto job, coordinator::LoadJob(store, coordinator::keys::JobIn(key)));
    if (!job.damage.empty()) return Fault("the record {} is damaged", job.damage);
    return CheckSendable(coordinator::ViewOf(job));
  }
  const Message* type = TypeStoredUnder(key);
  if (type == nullptr) return absl::OkStatus();
  const std::unique_ptr<Message> record(type->New());
  if (!record->ParseFromString(*value)) return absl::DataLossError("it does not parse");
  return ToJson(*record).status();
}

}  // namespace

absl::Status CheckSendable(const Message& message) {
  const std::unique_ptr<Message> received(message.New());
  if (!received->ParseFromString(message.SerializeAsString())) {
    return Fault("a {} holds text that is not UTF-8", message.GetTypeName());
  }
  return ToJson(message).status();
}

absl::Status CheckReadable(const coordinator::Reader& store, const std::string& key) {
  return WithContext(CheckRecord(store, key), key);
}

}  // namespace faultline::sim
