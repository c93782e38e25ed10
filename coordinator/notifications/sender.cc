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

// These statuses reject the message itself, or say that the receiver is gone, so they are not
// retried. A 401 or a 404 is retried, since the receiver may still be being set up.
constexpr std::array kPermanentHttpErrors = {400, 410, 413, 415, 422};

absl::StatusOr<HttpResponse> PostNotification(const std::string& tenant,
                                              const v1::Notification& notification,
                                              const AddressPolicy& address_policy,
                                              const Reader& store, const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const auto receiver,
                   RequireRecord<store::v1::ReceiverRecord>(
                       store, keys::Receiver(tenant, notification.receiver_id()), "such receiver"));
  ASSIGN_OR_RETURN(HttpRequest request,
                   MakeNotificationRequest(receiver, tenant, notification, Now().wall));
  request.timeout = kTimeout;
  // The response's body is never read, since it may repeat the URL, which is a secret.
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

DeliveryResult ClassifyResponse(const absl::StatusOr<HttpResponse>& response) {
  if (!response.ok()) return DeliveryResult::Retry(MessageOf(response.status()));
  if (response->ok()) return DeliveryResult::Done();
  const bool redirects = response->status / 100 == 3;
  std::string problem = fmt::format("the receiver answered {}{}", response->status,
                                    redirects ? ", and redirects are not followed" : "");
  if (std::ranges::count(kPermanentHttpErrors, response->status) > 0) {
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
    return DeliveryResult::GiveUp("the stored notification is damaged");
  const std::string& tenant = delivery.lane.tenant;
  const absl::StatusOr<HttpResponse> response =
      PostNotification(tenant, notification, address_policy, store, stop);

  DeliveryResult result = ClassifyResponse(response);
  // Give up after the last attempt, unless a shutdown interrupted it. A test notification gets only
  // one attempt.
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
