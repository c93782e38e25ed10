#include "runner/ecosystems/rust/files.h"

namespace faultline::runner::rust {

const FileConventions& Files() {
  static const FileConventions kFiles = {
      .code_names = R"(.*\.rs)",
      .test_names = R"((tests|.*_(test|tests|unittest))\.rs)",
      .autoloaded_paths = R"(\.config/nextest\.toml)",
      .manifest_names = R"(Cargo\.toml)",
      .build_paths = R"((.*/)?(build\.rs|rust-toolchain.*|\.cargo/config.*))",
  };
  return kFiles;
}

}  // namespace faultline::runner::rust
