// Queueing notifications in the outbox (the stored queue of outgoing messages), and the log that
// records the state of each.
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
// How many of its latest notifications each tenant's log keeps.
inline constexpr uint64_t kNotificationsKept = 2000;

// Called for each new event of the tenant's activity feed, as a FeedSubscriber. Queues a
// notification for each receiver (a webhook or Slack URL) that subscribes to the event's type.
absl::Status NotifyReceivers(const std::string& tenant, const v1::Activity& event, Batch& batch);

// Logs a notification and adds it to the outbox. If the outbox is full, logs it as dropped.
absl::StatusOr<v1::Notification> QueueNotification(Batch& batch, const std::string& tenant,
                                                   const std::string& receiver, v1::Activity event);

// Updates the notification's log entry after a delivery attempt, unless newer entries have pushed
// it out of the log. If a test notification was delivered, the receiver's other notifications are
// retried at once.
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
