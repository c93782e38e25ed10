#include "runner/tools/selection.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "runner/syntax/test_cases.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {

std::string ReplaceRuntimeNameParts(const std::string& name, const std::string& wildcard) {
  return absl::StrReplaceAll(name, {{std::string(kRuntimeNamePart), wildcard}});
}

std::string NamePattern(std::vector<std::string> names, const std::string& separator) {
  static const Pattern kSpecial(R"([\\^$.*+?()[\]{}|])");
  for (std::string& name : names) {
    name = ReplaceRuntimeNameParts(kSpecial.ReplaceAll(name, R"(\\\0)"), ".*");
    absl::StrReplaceAll({{"\n", R"(\n)"}}, &name);
  }
  return absl::StrJoin(names, separator);
}

}  // namespace faultline::runner
