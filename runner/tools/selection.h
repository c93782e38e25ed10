// Converts a case's name into the patterns that test tools use to select it.
#pragma once

#include <string>
#include <vector>

namespace faultline::runner {

// Returns the name with each kRuntimeNamePart replaced by `wildcard`.
std::string ReplaceRuntimeNameParts(const std::string& name, const std::string& wildcard);

// Returns an unanchored regular expression that matches the names joined by `separator`.
std::string NamePattern(std::vector<std::string> names, const std::string& separator = "");

}  // namespace faultline::runner
