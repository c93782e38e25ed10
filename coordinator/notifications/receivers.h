// Where a tenant's notifications go. notification_service.proto specifies these methods.
#pragma once

#include "common/http_client/address_policy.h"
#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "faultline/v1/notification_service.pb.h"

namespace faultline::coordinator {

// Refuses a URL with a forbidden address in it. Names are judged as each request connects.
absl::Status CheckNewReceiver(const v1::CreateReceiverRequest& request,
                              const AddressPolicy& address_policy);

// The request must have been checked.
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
