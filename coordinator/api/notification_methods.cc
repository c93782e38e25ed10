// The methods of NotificationService. A receiver is a webhook or Slack URL that gets notifications.

#include "coordinator/api/method.h"
#include "coordinator/notifications/log.h"
#include "coordinator/notifications/receivers.h"

namespace faultline::coordinator {
namespace {

absl::Status CheckReceiver(const v1::CreateReceiverRequest& request, const Backend& backend) {
  return CheckNewReceiver(request, backend.address_policy);
}

}  // namespace

std::vector<Method> NotificationMethods() {
  using enum Access;
  return {
      InLoop(kAdmin, CreateReceiver, CheckReceiver),
      OutsideLoop(kAdmin, ListReceivers),
      InLoop(kAdmin, DeleteReceiver),
      InLoop(kAdmin, TestReceiver),

      OutsideLoop(kAdmin, GetNotification),
      OutsideLoop(kAdmin, ListNotifications),
  };
}

}  // namespace faultline::coordinator
