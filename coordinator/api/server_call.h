#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "common/concurrency/budget.h"
#include "coordinator/api/method.h"

namespace faultline::coordinator {

// What a call holds once its caller is known, which is before its request is read.
struct Admission {
  Credentials credentials;
  Caller caller;
  // Its place among the tenant's open calls.
  Budget::Reservation slot;
  // The request as it arrives. The transport grows it.
  Budget::Reservation received;
};

// One call, as its transport has received it. One thread at a time may use it, whichever that is.
// It must be ended exactly once, by Answer or End.
class ServerCall {
 public:
  using Sent = std::function<void(absl::Status)>;

  explicit ServerCall(const Method& method) : method_(method) {}
  virtual ~ServerCall() = default;

  const Method& method() const { return method_; }
  Admission& admission() { return admission_; }

  // Requested if the client leaves.
  virtual std::stop_token hang_up() const = 0;
  virtual std::size_t request_bytes() const = 0;
  // Whether encoding a response takes too long for the loop's thread.
  virtual bool encodes_slowly() const = 0;

  // Checks the request against its limits, parses it, and checks its values. It counts against the
  // tenant's bytes for as long as it exists. Call it once.
  absl::StatusOr<std::shared_ptr<Message>> ParseRequest();

  // Responses count against this until they are sent. By default, against the caller's tenant.
  void ChargeResponsesTo(Budget::Reservation account) { response_bytes_ = std::move(account); }

  // Ends a unary call. A large response is dropped for a refusal if the tenant has no room for it.
  void Answer(const Message& response);

  // Sends one response of a stream. `sent` is called on any thread, and must not block.
  void Send(const Message& response, const Sent& sent);

  // Ends a stream, or a unary call that has failed.
  void End(const absl::Status& status) { Finish(status, std::nullopt); }

  // Runs a handler that blocks until it has sent its responses, and ends the call.
  void Serve(const std::function<absl::Status(const coordinator::Send&)>& handler);

 protected:
  bool is_parsed() const { return is_parsed_; }

  // The request in Protobuf's binary format. The transport keeps no copy.
  virtual absl::StatusOr<std::string> TakeRequest() = 0;
  virtual absl::StatusOr<std::string> Encode(const Message& response) const = 0;
  virtual void Write(std::string response, Sent sent) = 0;
  // The transport keeps the call until all is sent.
  virtual void Finish(const absl::Status& status, std::optional<std::string> response) = 0;

 private:
  absl::StatusOr<std::string> EncodeWithinBudget(const Message& response);

  const Method& method_;
  Admission admission_;
  bool is_parsed_ = false;
  std::size_t parsed_bytes_ = 0;
  Budget::Reservation response_bytes_;
};

}  // namespace faultline::coordinator
