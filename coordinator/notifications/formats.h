// What a receiver is sent.
#pragma once

#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "common/http_client/client.h"
#include "faultline/store/v1/receiver.pb.h"

namespace faultline::coordinator {

// The request for an attempt that is made now.
absl::StatusOr<HttpRequest> RequestFor(const store::v1::ReceiverRecord& receiver,
                                       const std::string& tenant,
                                       const v1::Notification& notification, absl::Time now);

// These two follow Standard Webhooks, so that its libraries can check a delivery.
std::string WebhookSecret(const std::string& signing_key);
std::string WebhookSignature(std::string_view signing_key, std::string_view id,
                             std::string_view timestamp, std::string_view body);

}  // namespace faultline::coordinator
