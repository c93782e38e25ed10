// Turning the name of a case into the patterns by which test tools select it.
#pragma once

#include <string>
#include <vector>

namespace faultline::runner {

// The name with `wildcard` for each part that is known only when the tests run.
std::string ReplaceRuntimeNameParts(const std::string& name, const std::string& wildcard);

// A regular expression for the names, with `separator` between them. It has no anchors.
std::string NamePattern(std::vector<std::string> names, const std::string& separator = "");

}  // namespace faultline::runner
