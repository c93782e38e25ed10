#include "coordinator/server/grpc_call.h"

#include <string_view>
#include <utility>
#include <vector>

#include "common/limits.h"
#include "common/overload.h"
#include "common/rpc/grpc_status.h"
#include "common/rpc/methods.h"
#include "coordinator/api/request_limits.h"

namespace faultline::coordinator {
namespace {

// While a request arrives, its size is estimated from the bytes that its connection has received.
// Those may include bytes of other calls, so the estimate's limit is twice the real one.
constexpr std::size_t kMaxEstimatedRequestBytes = 2 * kMaxMessageBytes;

std::string_view Header(const grpc::ServerContextBase& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

Credentials CredentialsOf(const grpc::ServerContextBase& context) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view authorization = Header(context, "authorization");
  Credentials credentials = {.tenant = std::string(Header(context, kTenantHeader))};
  if (authorization.starts_with(kScheme)) credentials.token = authorization.substr(kScheme.size());
  return credentials;
}

// Does not copy the bytes.
grpc::ByteBuffer ToByteBuffer(std::string bytes) {
  auto* owned = new std::string(std::move(bytes));
  const auto destroy = [](void* text) { delete static_cast<std::string*>(text); };
  const grpc::Slice slice(owned->data(), owned->size(), destroy, owned);
  return {&slice, 1};
}

}  // namespace

void GrpcCall::Start(const Method& method, std::unique_ptr<GrpcStream> stream,
                     const GrpcCallEnvironment& environment) {
  const auto call = std::make_shared<GrpcCall>(method, std::move(stream), environment);
  call->self_ = call;
  call->AdmitAndRead();
}

GrpcCall::GrpcCall(const Method& method, std::unique_ptr<GrpcStream> stream,
                   const GrpcCallEnvironment& environment)
    : ServerCall(method), environment_(environment), stream_(std::move(stream)) {
  stream_->on_done = [this](bool /*ok*/) { OnDone(); };
  stream_->on_finished = [this](bool /*ok*/) { OnFinished(); };
}

void GrpcCall::AdmitAndRead() {
  absl::StatusOr<Admission> admitted =
      environment_.dispatcher.Admit(method(), CredentialsOf(stream_->context));
  if (!admitted.ok()) return End(admitted.status());
  admission() = *std::move(admitted);
  peer_ = stream_->context.peer();
  environment_.connections.SetTenant(peer_, admission().caller.tenant);

  ++tags_left_;
  environment_.monitor.StartRead(*this);
  stream_->messages.Read(&request_, &on_read_);
}

void GrpcCall::OnReceived(std::size_t bytes) {
  if (refused_) return;
  received_ += bytes;
  const absl::Status status = received_ > kMaxEstimatedRequestBytes
                                  ? RequestTooLarge(*method().request->GetDescriptor())
                                  : admission().received.Grow(bytes);
  refused_ = !status.ok();
  if (refused_) End(status);
}

void GrpcCall::OnRead(bool ok) {
  if (!refused_) {
    environment_.monitor.EndRead(*this, request_.Length());
    if (const absl::Status status = AcceptRequest(ok); status.ok()) {
      environment_.dispatcher.Start(self_);
    } else {
      request_.Clear();
      End(status);
    }
  }
  CountDeliveredTag();
}

absl::Status GrpcCall::AcceptRequest(bool ok) {
  // The request's real size replaces the estimate.
  admission().received.Release();
  if (!ok) return BadInput("the call has no request");
  const google::protobuf::Descriptor& type = *method().request->GetDescriptor();
  if (request_.Length() > LimitsOf(type).max_bytes) return RequestTooLarge(type);
  return admission().received.Grow(request_.Length());
}

absl::StatusOr<std::string> GrpcCall::TakeRequest() {
  std::vector<grpc::Slice> slices;
  RETURN_IF_ERROR(FromGrpc(request_.Dump(&slices)));
  std::string bytes;
  bytes.reserve(request_.Length());
  request_.Clear();
  for (const grpc::Slice& slice : slices) {
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
  return bytes;
}

absl::StatusOr<std::string> GrpcCall::Encode(const Message& response) const {
  std::string bytes;
  if (response.SerializeToString(&bytes)) return bytes;
  return Fault("cannot encode a {}", response.GetTypeName());
}

void GrpcCall::Write(std::string response, Sent sent) {
  response_ = ToByteBuffer(std::move(response));
  sent_ = std::move(sent);
  environment_.queue_thread.Post([this] {
    environment_.monitor.StartWrite(*this, response_.Length());
    stream_->messages.Write(response_, &on_written_);
    response_.Clear();
  });
}

void GrpcCall::OnWritten(bool ok) {
  environment_.monitor.EndWrite(*this);
  std::exchange(sent_, nullptr)(ok ? absl::OkStatus() : absl::CancelledError());
}

void GrpcCall::Finish(const absl::Status& status, std::optional<std::string> response) {
  status_ = ToGrpc(status);
  if (IsOverloaded(status)) stream_->context.AddTrailingMetadata(kOverloadedTrailer, "true");
  if (response) response_ = ToByteBuffer(*std::move(response));
  environment_.queue_thread.Post([this] {
    environment_.monitor.StartWrite(*this, response_.Length());
    if (!response_.Valid()) return stream_->messages.Finish(status_, &stream_->on_finished);
    stream_->messages.WriteAndFinish(response_, {}, status_, &stream_->on_finished);
  });
}

void GrpcCall::OnFinished() {
  environment_.monitor.EndWrite(*this);
  CountDeliveredTag();
}

void GrpcCall::OnDone() {
  if (stream_->context.IsCancelled()) hang_up_.request_stop();
  CountDeliveredTag();
}

void GrpcCall::CountDeliveredTag() {
  if (--tags_left_ == 0) self_.reset();
}

}  // namespace faultline::coordinator
