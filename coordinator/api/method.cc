#include "coordinator/api/method.h"

namespace faultline::coordinator {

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
