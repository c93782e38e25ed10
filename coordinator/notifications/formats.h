// Builds the HTTP requests that tell a receiver (a URL that a tenant registered) of an event:
// signed webhooks and Slack messages.
#pragma once

#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "common/http_client/client.h"
#include "faultline/store/v1/receiver.pb.h"

namespace faultline::coordinator {

// Returns the request for one attempt to deliver `notification` at the time `now`, in the
// receiver's format.
absl::StatusOr<HttpRequest> MakeNotificationRequest(const store::v1::ReceiverRecord& receiver,
                                                    const std::string& tenant,
                                                    const v1::Notification& notification,
                                                    absl::Time now);

// These format the signing key as the secret that the user is given, and sign one delivery. Both
// follow the Standard Webhooks specification, so that its libraries can verify a delivery.
std::string WebhookSecret(const std::string& signing_key);
std::string WebhookSignature(std::string_view signing_key, std::string_view id,
                             std::string_view timestamp, std::string_view body);

}  // namespace faultline::coordinator
