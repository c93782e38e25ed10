// A method of the API, apart from any transport: who may call it, and how it is answered.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "common/http_client/address_policy.h"
#include "coordinator/accounts/authentication.h"
#include "coordinator/api/disk_quota.h"
#include "coordinator/api/watchers.h"
#include "coordinator/loop/loop.h"

namespace faultline::coordinator {

using google::protobuf::Message;

class ForgeManager;
class LoadHistory;

// What methods work with. It outlives every call.
struct Backend {
  // For reading only. All writes go through `loop`.
  const Store& store;
  Loop& loop;
  Watchers& watchers;
  uint64_t epoch;
  DiskQuota& disk;
  // What the URLs that tenants give may reach.
  AddressPolicy address_policy;
  ForgeManager& forge;
  LoadHistory& load;
  // For backups: what lies beneath `store`, if that decrypts secrets.
  const Store& stored = store;
};

// One call, once its caller has been admitted.
struct Call {
  Caller caller;
  std::shared_ptr<const Message> request;
  // Requested if the caller leaves before the answer.
  std::stop_token hang_up;
  // For a method that blocks: an error once the caller has left, or is no longer admitted.
  std::function<absl::Status()> still_wanted;

  template <typename Request>
  const Request& As() const {
    return static_cast<const Request&>(*request);
  }
};

// Takes the one answer of a method that posts. Must not block.
using Respond = std::function<void(const absl::Status&, const Message* response)>;

// Takes each response of a method that blocks.
using Send = std::function<absl::Status(const Message&)>;

// A tenant has a bounded number of open calls and of threads in each pool, so that one kind of call
// cannot hold up its others.
enum class CallPool {
  kCalls,
  kRunnerCalls,
  // Uploads and logs, which may wait for the disk.
  kWrites,
  // They may wait for a forge.
  kForgeCalls,
  // Streams whose handler runs again for each response. See StartJobWatch.
  kWatches,
  // Other streams, which keep their thread while the client reads.
  kExports,
};

struct Method {
  // Its request's type, which names it: no two methods share one.
  const Message* request;
  Access access;

  // Exactly one is set. The first hands the call to the loop and returns at once, so a waiting call
  // holds no thread. The second may take its time on one of its tenant's threads.
  std::function<void(const Backend&, Call, Respond)> post;
  std::function<absl::Status(const Backend&, const Call&, const Send&)> block;

  CallPool pool = CallPool::kCalls;
  // If set, names the tenant whose threads and memory a hosted runner's call uses.
  std::string (*tenant_served)(const Call&) = nullptr;

  bool streams() const { return pool == CallPool::kWatches || pool == CallPool::kExports; }
};

// Every method there is. Each comes from one of the lists below.
const std::vector<Method>& AllMethods();
std::vector<Method> AccountMethods();
std::vector<Method> EvidenceMethods();
std::vector<Method> ForgeMethods();
std::vector<Method> JobMethods();
std::vector<Method> MemoryMethods();
std::vector<Method> NotificationMethods();
std::vector<Method> OverviewMethods();
std::vector<Method> RunnerMethods();

template <typename Response>
Reply<Response> ReplyThrough(Respond respond) {
  return GuaranteeReply<Response>(
      [respond = std::move(respond)](absl::StatusOr<Response> response) {
        respond(response.status(), response.ok() ? &*response : nullptr);
      });
}

// A method that the core answers. `check` may refuse the request before it gets there.
template <typename Request, typename Response, typename... Control>
Method InLoop(
    Access access,
    absl::StatusOr<Response> (*handle)(const Caller&, const Request&, Batch&, Control&...),
    std::type_identity_t<absl::Status (*)(const Request&, const Backend&)> check = nullptr) {
  const auto post = [handle, check](const Backend& backend, Call call, Respond respond) {
    if (check != nullptr) {
      const absl::Status refusal = check(call.As<Request>(), backend);
      if (!refusal.ok()) return respond(refusal, nullptr);
    }
    const std::string tenant = call.caller.tenant;
    auto in_step = [handle, call = std::move(call)](Batch& batch, Control&... control) {
      return handle(call.caller, call.template As<Request>(), batch, control...);
    };
    backend.loop.Post(CallEvent(std::move(in_step), ReplyThrough<Response>(std::move(respond))),
                      tenant);
  };
  return {.request = &Request::default_instance(), .access = access, .post = post};
}

// The same method of the loop, refused while its tenant has no room for more records.
Method WithDiskQuota(Method method);

// A method that is answered beside the loop, from a snapshot of the store or by the backend.
template <typename Request, typename Response, typename Source>
Method OutsideLoop(Access access, absl::StatusOr<Response> (*handle)(const Caller&, const Request&,
                                                                     const Source&)) {
  const auto block = [handle](const Backend& backend, const Call& call, const Send& send) {
    absl::StatusOr<Response> response;
    if constexpr (std::is_same_v<Source, Reader>) {
      response = handle(call.caller, call.As<Request>(), *backend.store.Snapshot());
    } else {
      response = handle(call.caller, call.As<Request>(), backend);
    }
    return response.ok() ? send(*response) : response.status();
  };
  return {.request = &Request::default_instance(), .access = access, .block = block};
}

template <typename Request>
Method Streaming(Access access, absl::Status (*stream)(const Backend&, const Call&, const Send&)) {
  return {.request = &Request::default_instance(),
          .access = access,
          .block = stream,
          .pool = CallPool::kExports};
}

inline Method InPool(CallPool pool, Method method) {
  method.pool = pool;
  return method;
}

}  // namespace faultline::coordinator
