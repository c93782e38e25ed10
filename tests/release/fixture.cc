#include "tests/release/fixture.h"

#include "tests/e2e/support/programs.h"

namespace faultline::testing {

fs::path ReleaseFile(const std::string& name) {
  return SourceFolder() / "tests/release/ba2149b" / name;
}

void UnpackRelease(const fs::path& folder) {
  const Output output = ChildProgram({"/usr/bin/env", "tar", "--extract", "--no-same-owner",
                                      "--file", ReleaseFile("stored.tar.xz")},
                                     folder)
                            .Wait();
  if (output.exit_code != 0) Must(Fault("cannot unpack the fixtures: {}", output.err));
}

}  // namespace faultline::testing
