#include "runner/ecosystems/python/ecosystem.h"

#include "runner/ecosystems/python/files.h"
#include "runner/ecosystems/python/host.h"
#include "runner/ecosystems/python/project.h"
#include "runner/ecosystems/python/syntax.h"
#include "runner/ecosystems/python/toolset.h"

namespace faultline::runner::python {

const Ecosystem& Definition() {
  static const Ecosystem kEcosystem{
      .name = "python",
      .files = &Files(),
      .languages = {&Python()},
      .host = &Host(),
      .project = &Project(),
      .toolset = &Tools(),
  };
  return kEcosystem;
}

}  // namespace faultline::runner::python
