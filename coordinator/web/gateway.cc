#include "coordinator/web/gateway.h"

#include <future>

namespace faultline::coordinator {
namespace {

// The answer is copied, so that the loop does not wait while it is turned into JSON.
absl::Status PostAndWait(const Method& method, const Backend& backend, Call call,
                         const Send& send) {
  using Answer = absl::StatusOr<std::unique_ptr<Message>>;
  const auto promise = std::make_shared<std::promise<Answer>>();
  std::future<Answer> future = promise->get_future();
  method.post(backend, std::move(call), [promise](const absl::Status& status, const Message* sent) {
    if (!status.ok()) return promise->set_value(status);
    std::unique_ptr<Message> copy(sent->New());
    copy->CopyFrom(*sent);
    promise->set_value(std::move(copy));
  });
  ASSIGN_OR_RETURN(const std::unique_ptr<Message> response, future.get());
  return send(*response);
}

}  // namespace

absl::StatusOr<std::string> DoorGateway::SignIn(const std::string& secret) {
  RETURN_IF_ERROR(door_.Admit({.token = secret}, Access::kViewer).status());
  return secret;
}

absl::StatusOr<Gateway::Invoke> DoorGateway::Admit(const Method& method,
                                                   const Credentials& credentials) {
  ASSIGN_OR_RETURN(Caller caller, door_.Admit(credentials, method.access));
  return
      [this, &method, credentials, caller = std::move(caller)](
          std::shared_ptr<Message> request, const Send& send, const std::function<bool()>& wanted) {
        Call call = {.caller = caller, .request = std::move(request)};
        if (method.post) return PostAndWait(method, backend_, std::move(call), send);
        call.still_wanted = [&] {
          if (!wanted()) return absl::UnavailableError("the coordinator is stopping");
          return door_.Check(credentials, method.access).status();
        };
        return method.block(backend_, call, send);
      };
}

}  // namespace faultline::coordinator
