#include "runner/ecosystems/javascript/ecosystem.h"

#include "runner/ecosystems/javascript/files.h"
#include "runner/ecosystems/javascript/host.h"
#include "runner/ecosystems/javascript/project.h"
#include "runner/ecosystems/javascript/syntax.h"
#include "runner/ecosystems/javascript/toolset.h"

namespace faultline::runner::javascript {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "javascript",
      .files = &Files(),
      .languages = {&JavaScript(), &TypeScript(), &Tsx()},
      .host = &Host(),
      .project = &Project(),
      .toolset = &Tools(),
  };
  return kEcosystem;
}

}  // namespace faultline::runner::javascript
