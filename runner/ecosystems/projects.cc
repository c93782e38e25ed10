#include "runner/ecosystems/projects.h"

#include <algorithm>
#include "runner/ecosystems/ecosystems.h"
#include "runner/ecosystems/hosts.h"

namespace faultline::runner {
namespace {

// Returns false for hidden folders, dependencies, build output and nested repositories.
bool IsProjectFolder(const fs::path& folder) {
  const std::string name = folder.filename();
  return !name.starts_with('.') && name != kVendorFolder &&
         !IsListed(name, &HostConventions::library_folders) &&
         !HasMarker(folder, &HostConventions::environment_markers) &&
         !HasMarker(folder, &HostConventions::build_folder_markers) &&
         !Exists(folder / "CACHEDIR.TAG") && !Exists(folder / ".git");
}

}  // namespace

std::vector<Suggestion> SuggestSettings(const fs::path& root) {
  const ProjectFiles project_files(root, IsProjectFolder);
  std::vector<Suggestion> suggestions;
  for (const Ecosystem* ecosystem : Ecosystems()) {
    if (ecosystem->project == nullptr) continue;
    if (auto suggestion = ecosystem->project->suggest(project_files))
      suggestions.push_back(*suggestion);
  }
  std::ranges::stable_partition(suggestions, &Suggestion::certain);
  return suggestions;
}

}  // namespace faultline::runner
