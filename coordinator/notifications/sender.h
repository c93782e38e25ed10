// Sending notifications over HTTP.
#pragma once

#include "common/http_client/address_policy.h"
#include "coordinator/outbox/outbox.h"

namespace faultline::coordinator {

// Returns the Sender for kNotificationChannel. It records each attempt in the notification log.
Sender NotificationSender(AddressPolicy address_policy);

}  // namespace faultline::coordinator
