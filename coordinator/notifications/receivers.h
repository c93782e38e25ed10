// Managing the receivers (webhook or Slack URLs) to which a tenant's notifications are sent.
// notification_service.proto specifies these methods.
#pragma once

#include "common/http_client/address_policy.h"
#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "faultline/v1/notification_service.pb.h"

namespace faultline::coordinator {

// Validates the request, and refuses a URL whose host is an IP address that the policy forbids. A
// host name is checked later, each time a request connects.
absl::Status CheckNewReceiver(const v1::CreateReceiverRequest& request,
                              const AddressPolicy& address_policy);

// The request must have passed CheckNewReceiver.
absl::StatusOr<v1::Receiver> CreateReceiver(const Caller& caller,
                                            const v1::CreateReceiverRequest& request, Batch& batch);
absl::StatusOr<v1::Receiver> DeleteReceiver(const Caller& caller,
                                            const v1::DeleteReceiverRequest& request, Batch& batch);
absl::StatusOr<v1::Notification> TestReceiver(const Caller& caller,
                                              const v1::TestReceiverRequest& request, Batch& batch);
absl::StatusOr<v1::ListReceiversResponse> ListReceivers(const Caller& caller,
                                                        const v1::ListReceiversRequest& request,
                                                        const Reader& store);

}  // namespace faultline::coordinator
