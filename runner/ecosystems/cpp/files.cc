#include "runner/ecosystems/cpp/files.h"

namespace faultline::runner::cpp {

const FileConventions& Files() {
  static const FileConventions kFiles = {
      .code_names = R"(.*\.(c|cc|cpp|h|hpp))",
      .test_names = R"((test_.*|.*_(test|tests|unittest)|.*[.-]test)\.(c|cc|cpp|cxx))"
                    R"(|.*[a-z0-9](Tests?|IT)\.(cc|cpp))",
      .test_paths = R"(tests?\.(c|cc|cpp))",
      .manifest_names = R"(CMakeLists\.txt)",
      .build_paths = R"((.*/)?(CMakePresets\.json|.*\.cmake|meson\.build|configure(\.ac)?)"
                     R"(|conanfile\..*|vcpkg\.json))",
  };
  return kFiles;
}

}  // namespace faultline::runner::cpp
