#pragma once

#include "common/http_client/address_policy.h"
#include "coordinator/outbox/outbox.h"

namespace faultline::coordinator {

// Sends the entries of kNotificationChannel, and logs each attempt.
Sender NotificationSender(AddressPolicy address_policy);

}  // namespace faultline::coordinator
