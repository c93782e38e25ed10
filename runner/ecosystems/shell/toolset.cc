#include "runner/ecosystems/shell/toolset.h"

#include "runner/ecosystems/shell/extra_arguments.h"

namespace faultline::runner::shell {

const Toolset& Tools() {
  static const Toolset kToolset = {
      .find_implicit_names = ParameterNames,
      .syntax_checks = {{.interpreters = "(da|a)?sh", .argv = {"sh", "-n"}},
                        {.interpreters = "zsh", .extension = R"(\.zsh)", .argv = {"zsh", "-n"}},
                        // Enable extended patterns, because a script may turn them on at run time.
                        {.interpreters = "bash",
                         .extension = R"(\.(ba)?sh)",
                         .argv = {"bash", "-O", "extglob", "-n"}}},
      .messages = {.find_silent_missing_name = FindUndefinedName}};
  return kToolset;
}

}  // namespace faultline::runner::shell
