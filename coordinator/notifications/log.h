// A notification's way from the feed into the outbox, and the log of what became of it.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/outbox/outbox.h"
#include "faultline/v1/notification_service.pb.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// The outbox's channel. Its payloads are Notifications.
inline const std::string kNotificationChannel = "notification";
inline const std::string kTestEvent = "receiver.test";
inline constexpr uint64_t kNotificationsKept = 2000;

// A Follower of the feed: queues the event for each receiver that wants it.
absl::Status NotifyReceivers(const std::string& tenant, const v1::Activity& event, Batch& batch);

absl::StatusOr<v1::Notification> QueueNotification(Batch& batch, const std::string& tenant,
                                                   const std::string& receiver, v1::Activity event);

// Logs the notification as it is after an attempt, unless the log has moved past it.
absl::Status RecordAttempt(Batch& batch, const std::string& tenant,
                           const v1::Notification& notification);

// Drops those that are pending.
absl::Status DropNotifications(Batch& batch, const std::string& tenant,
                               const std::string& receiver);

absl::StatusOr<v1::Notification> GetNotification(const Caller& caller,
                                                 const v1::GetNotificationRequest& request,
                                                 const Reader& store);
absl::StatusOr<v1::ListNotificationsResponse> ListNotifications(
    const Caller& caller, const v1::ListNotificationsRequest& request, const Reader& store);

}  // namespace faultline::coordinator
