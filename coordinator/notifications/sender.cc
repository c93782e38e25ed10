#include "coordinator/notifications/sender.h"

#include <algorithm>
#include <array>

#include "absl/strings/numbers.h"
#include "coordinator/notifications/formats.h"
#include "coordinator/notifications/keys.h"
#include "coordinator/notifications/log.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kTimeout = absl::Seconds(15);

// These speak of the message, or say that the receiver is gone for good. A 401 or a 404 may pass,
// as when a receiver is being set up.
constexpr std::array kFinalStatuses = {400, 410, 413, 415, 422};

absl::StatusOr<HttpResponse> Post(const std::string& tenant, const v1::Notification& notification,
                                  const AddressPolicy& address_policy, const Reader& store,
                                  const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const auto receiver,
                   RequireRecord<store::v1::ReceiverRecord>(
                       store, keys::Receiver(tenant, notification.receiver_id()), "such receiver"));
  ASSIGN_OR_RETURN(HttpRequest request, RequestFor(receiver, tenant, notification, Now().wall));
  request.timeout = kTimeout;
  // The body is never read: it may repeat the URL.
  request.max_response_bytes = 0;
  request.truncate_long_response = true;
  return SendHttp(request, address_policy, stop);
}

absl::Time RetryAfter(const HttpResponse& response, absl::Time now) {
  const std::string value = response.Header("retry-after");
  if (uint32_t seconds = 0; absl::SimpleAtoi(value, &seconds)) return now + absl::Seconds(seconds);
  absl::Time date;
  return absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", value, &date, nullptr) ? date : now;
}

DeliveryResult Judge(const absl::StatusOr<HttpResponse>& response) {
  if (!response.ok()) return DeliveryResult::Retry(MessageOf(response.status()));
  if (response->ok()) return DeliveryResult::Done();
  const bool redirects = response->status / 100 == 3;
  std::string problem = fmt::format("the receiver answered {}{}", response->status,
                                    redirects ? ", and redirects are not followed" : "");
  if (std::ranges::count(kFinalStatuses, response->status) > 0) {
    return DeliveryResult::GiveUp(std::move(problem));
  }
  return DeliveryResult::Retry(std::move(problem), RetryAfter(*response, Now().wall));
}

v1::Notification::State StateAfter(DeliveryResult::Outcome outcome) {
  if (outcome == DeliveryResult::Outcome::kDone) return v1::Notification::STATE_DELIVERED;
  return outcome == DeliveryResult::Outcome::kRetry ? v1::Notification::STATE_PENDING
                                                    : v1::Notification::STATE_FAILED;
}

DeliveryResult Deliver(const AddressPolicy& address_policy, const Delivery& delivery,
                       const Reader& store, const std::stop_token& stop) {
  v1::Notification notification;
  if (!notification.ParseFromString(delivery.payload))
    return DeliveryResult::GiveUp("it is damaged");
  const std::string& tenant = delivery.lane.tenant;
  const absl::StatusOr<HttpResponse> response =
      Post(tenant, notification, address_policy, store, stop);

  DeliveryResult result = Judge(response);
  const bool last = delivery.last_attempt || notification.event().type() == kTestEvent;
  if (last && !stop.stop_requested() && result.outcome == DeliveryResult::Outcome::kRetry) {
    result.outcome = DeliveryResult::Outcome::kGiveUp;
  }

  notification.set_state(StateAfter(result.outcome));
  notification.set_attempts(delivery.attempt);
  *notification.mutable_attempt_time() = ToProto(Now().wall);
  if (response.ok()) notification.set_http_status(response->status);
  notification.set_problem(result.problem);
  result.record = [tenant, notification](Batch& batch) {
    return RecordAttempt(batch, tenant, notification);
  };
  return result;
}

}  // namespace

Sender NotificationSender(AddressPolicy address_policy) {
  return std::bind_front(Deliver, std::move(address_policy));
}

}  // namespace faultline::coordinator
