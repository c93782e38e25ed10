// Queueing notifications in the outbox, and the log that records the state of each.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/core/caller.h"
#include "coordinator/outbox/outbox.h"
#include "faultline/v1/notification_service.pb.h"

namespace faultline::coordinator {

// The outbox channel for notifications. Each payload is a serialized Notification.
inline const std::string kNotificationChannel = "notification";
// The type of the event that TestReceiver sends.
inline const std::string kTestEvent = "receiver.test";
// The length of each tenant's log.
inline constexpr uint64_t kNotificationsKept = 2000;

// A FeedSubscriber. Queues the event for each receiver that has a matching pattern.
absl::Status NotifyReceivers(const std::string& tenant, const v1::Activity& event, Batch& batch);

// Logs a notification and adds it to the outbox. If the outbox is full, logs it as dropped.
absl::StatusOr<v1::Notification> QueueNotification(Batch& batch, const std::string& tenant,
                                                   const std::string& receiver, v1::Activity event);

// Updates the notification's log entry after an attempt, unless the entry has been trimmed. If a
// test notification was delivered, the receiver's other notifications are retried at once.
absl::Status RecordAttempt(Batch& batch, const std::string& tenant,
                           const v1::Notification& notification);

// Drops the receiver's pending notifications.
absl::Status DropNotifications(Batch& batch, const std::string& tenant,
                               const std::string& receiver);

// notification_service.proto specifies these two methods.
absl::StatusOr<v1::Notification> GetNotification(const Caller& caller,
                                                 const v1::GetNotificationRequest& request,
                                                 const Reader& store);
absl::StatusOr<v1::ListNotificationsResponse> ListNotifications(
    const Caller& caller, const v1::ListNotificationsRequest& request, const Reader& store);

}  // namespace faultline::coordinator
