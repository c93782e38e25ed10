#include "runner/ecosystems/cpp/host.h"

namespace faultline::runner::cpp {

const HostConventions& Host() {
  static const HostConventions kHost = {
      .build_folder_markers = {"CMakeCache.txt"},
  };
  return kHost;
}

}  // namespace faultline::runner::cpp
