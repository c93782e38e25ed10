// Queries over the HostConventions of all languages: what their sandboxed runs need from the host.
#pragma once

#include <optional>
#include <string_view>
#include <vector>
#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner {

// The folder in which projects of any language keep copies of their dependencies.
inline constexpr std::string_view kVendorFolder = "vendor";

// A pointer to one of the lists in HostConventions, such as &HostConventions::library_folders.
using HostNames = HostConventions::Names HostConventions::*;

// Returns the HostConventions of each language that defines them.
const std::vector<const HostConventions*>& AllHostConventions();

// Returns the concatenation of `member` over all languages.
HostConventions::Names AllNames(HostNames member);
Environment AllVariables(Environment HostConventions::* member);

bool IsListed(std::string_view name, HostNames member);
// Returns true if the folder contains any path that is listed in `member`.
bool HasMarker(const fs::path& folder, HostNames member);

// Returns nullopt unless some language recognises the folder as installed dependencies.
std::optional<DependencyFolder> InspectDependencyFolder(const fs::path& folder);

// Returns nullopt unless the file has the name of a package manifest. A local folder that the
// manifest names as a dependency is returned only if it has a manifest of the same language.
// Otherwise a manifest could expose any folder of the host to the sandbox.
std::optional<LocalPackage> ReadLocalPackage(const fs::path& file);

}  // namespace faultline::runner
