#include "tests/bench/fleet/client.h"

#include <fmt/core.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <mutex>
#include <stdexcept>

#include "absl/container/flat_hash_map.h"
#include "common/rpc/channel.h"
#include "common/rpc/methods.h"

namespace faultline::bench {

using google::protobuf::Message;

Connection Connect(const std::string& port) {
  InitGrpc();
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_MINIMAL_STACK, 1);
  return grpc::CreateCustomChannel("ipv4:127.0.0.1:" + port, grpc::InsecureChannelCredentials(),
                                   arguments);
}

struct Client::Pending {
  grpc::ClientContext context;
  grpc::Status status;
  std::function<void()> done;
};

struct Client::Calls {
  Pending& Add() {
    auto call = std::make_unique<Pending>();
    Pending& added = *call;
    const std::lock_guard lock(mutex);
    by_tag.emplace(&added, std::move(call));
    return added;
  }

  std::unique_ptr<Pending> Take(void* tag) {
    const std::lock_guard lock(mutex);
    return std::move(by_tag.extract(tag).mapped());
  }

  grpc::CompletionQueue queue;
  std::mutex mutex;
  absl::flat_hash_map<void*, std::unique_ptr<Pending>> by_tag;
};

Client::Client() : calls_(std::make_unique<Calls>()) {}

Client::~Client() {
  for (const auto& [tag, call] : calls_->by_tag) call->context.TryCancel();
  calls_->queue.Shutdown();
  void* tag = nullptr;
  bool ok = false;
  while (calls_->queue.Next(&tag, &ok)) calls_->Take(tag);
}

void Client::Start(const Route& route, const std::string& path, const Message& request,
                   Message& response, std::function<void()> done) {
  Pending& call = calls_->Add();
  call.done = std::move(done);
  call.context.AddMetadata("authorization", "Bearer " + route.token);
  if (!route.tenant.empty()) call.context.AddMetadata(kTenantHeader, route.tenant);

  const auto reader = grpc::TemplatedGenericStub<Message, Message>(route.connection)
                          .PrepareUnaryCall(&call.context, path, request, &calls_->queue);
  reader->StartCall();
  reader->Finish(&response, &call.status, &call);
}

void Client::RunUntil(const std::function<bool()>& condition) {
  while (!condition()) {
    void* tag = nullptr;
    bool ok = false;
    const auto deadline = std::chrono::system_clock::now() + std::chrono::minutes(1);
    if (calls_->queue.AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) {
      throw std::runtime_error("no call has ended for a minute");
    }
    const std::unique_ptr<Pending> call = calls_->Take(tag);
    if (!call->status.ok()) {
      throw std::runtime_error(fmt::format("a call failed: {}", call->status.error_message()));
    }
    call->done();
  }
}

void Client::ForEach(int count, int width, const Errand& errand) {
  int ended = 0;
  for (int started = 0; started < count; ++started) {
    RunUntil([&] { return started - ended < width; });
    errand(started, [&ended] { ++ended; });
  }
  RunUntil([&] { return ended == count; });
}

std::string Client::PathFor(const Message& request) {
  return PathOf(MethodTaking(request));
}

}  // namespace faultline::bench
