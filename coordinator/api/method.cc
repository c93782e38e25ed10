#include "coordinator/api/method.h"

namespace faultline::coordinator {

Method WithDiskQuota(Method method) {
  method.post = [post = std::move(method.post)](const Backend& backend, Call call,
                                                Respond respond) {
    const absl::Status refusal = backend.disk.Check(call.caller.tenant, DiskQuota::Use::kRecords);
    refusal.ok() ? post(backend, std::move(call), std::move(respond)) : respond(refusal, nullptr);
  };
  return method;
}

const std::vector<Method>& AllMethods() {
  static const std::vector<Method> all = [] {
    std::vector<Method> methods;
    for (const std::vector<Method>& part :
         {AccountMethods(), EvidenceMethods(), ForgeMethods(), JobMethods(), MemoryMethods(),
          NotificationMethods(), OverviewMethods(), RunnerMethods()}) {
      methods.insert(methods.end(), part.begin(), part.end());
    }
    return methods;
  }();
  return all;
}

}  // namespace faultline::coordinator
