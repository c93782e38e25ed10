// The store's keys for notifications. They follow the rules of coordinator/store/keys.h.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace faultline::coordinator::keys {

// The key of a ReceiverRecord, which describes a webhook or Slack channel that gets notifications.
// Without an id, returns the prefix of all the tenant's receivers.
inline std::string Receiver(std::string_view tenant, std::string_view id = "") {
  return fmt::format("receiver/{}/{}", tenant, id);
}

// The value is the number of the tenant's latest notification.
inline std::string NotificationCounter(std::string_view tenant) {
  return fmt::format("counter/{}/notification", tenant);
}

// Each value under this prefix is a Notification.
inline std::string Notifications(std::string_view tenant) {
  return fmt::format("receiver-log/{}/", tenant);
}

inline std::string Notification(std::string_view tenant, uint64_t number) {
  return fmt::format("{}{:016x}", Notifications(tenant), number);
}

}  // namespace faultline::coordinator::keys
