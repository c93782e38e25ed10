// The keys of notifications in the store, by the rules of coordinator/store/keys.h.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace faultline::coordinator::keys {

// ReceiverRecord. Without the id, the prefix of all.
inline std::string Receiver(std::string_view tenant, std::string_view id = "") {
  return fmt::format("receiver/{}/{}", tenant, id);
}

// Notification
inline std::string NotificationCounter(std::string_view tenant) {
  return fmt::format("counter/{}/notification", tenant);
}

inline std::string Notifications(std::string_view tenant) {
  return fmt::format("receiver-log/{}/", tenant);
}

inline std::string Notification(std::string_view tenant, uint64_t number) {
  return fmt::format("{}{:016x}", Notifications(tenant), number);
}

}  // namespace faultline::coordinator::keys
