#include "runner/ecosystems/go/files.h"

namespace faultline::runner::go {

const FileConventions& Files() {
  static const FileConventions kFiles = {
      .code_names = R"(.*\.go)",
      .test_names = R"(.*_(test|tests|unittest)\.go)",
      .colocated_test_names = R"(.*\.go)",
      .manifest_names = R"(go\.(mod|sum|work))",
  };
  return kFiles;
}

}  // namespace faultline::runner::go
