#include "runner/source/submodules.h"

#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/text.h"
#include "runner/git/address.h"
#include "runner/git/trees.h"

namespace faultline::runner {

// One section of `.gitmodules`.
struct SubmoduleFinder::Listing {
  // Parses `.gitmodules`. libgit2 is not used, since it reads that file only from disk and follows
  // its includes.
  static std::vector<Listing> Parse(std::string_view gitmodules) {
    static const RE2 kSection(R"re(\s*\[\s*(?i:submodule)\s+"(.*)"\s*\].*)re", RE2::Latin1);
    static const RE2 kSetting(R"re(\s*(\w+)\s*=\s*(?:"(.*)"|([^#;]*?))\s*(?:[#;].*)?)re",
                              RE2::Latin1);
    std::vector<Listing> listings;
    for (const std::string_view line : Lines(gitmodules)) {
      std::string name;
      std::string quoted;
      std::string plain;
      if (RE2::FullMatch(line, kSection, &name)) {
        listings.push_back({.name = name});
      } else if (!listings.empty() && RE2::FullMatch(line, kSetting, &name, &quoted, &plain)) {
        absl::AsciiStrToLower(&name);
        if (name == "path") listings.back().path = quoted + plain;
        if (name == "url") listings.back().url = quoted + plain;
      }
    }
    return listings;
  }

  std::string name;
  std::string path;
  std::string url;
};

namespace {

constexpr int kMaxDepth = 8;
constexpr std::size_t kMaxSubmodules = 1000;

absl::StatusOr<Submodule> OpenAt(const SourceContext& context, const std::string& url,
                                 const git::Id& id) {
  ASSIGN_OR_RETURN(SourceRepository source, SourceRepository::Open(context, url));
  ASSIGN_OR_RETURN(git::Commit commit, source.Resolve(id));
  return Submodule{.source = std::move(source), .commit = std::move(commit)};
}

// Returns the folders in which `git submodule update` may have put the submodule's repository.
std::vector<fs::path> LocalCopies(const git::Repository& parent, const std::string& name,
                                  const std::string& path) {
  std::vector<fs::path> copies;
  if (!parent.git_folder().empty() && std::ranges::all_of(Split(name, '/'), git::IsAllowedName)) {
    copies = {parent.git_folder() / "modules" / name, parent.common_folder() / "modules" / name};
  }
  if (!parent.work_tree().empty()) copies.push_back(parent.work_tree() / path);
  return copies;
}

absl::StatusOr<std::string> AddressOf(SourceRepository& parent, const std::string& listed) {
  const std::string origin = parent.git().Setting("remote.origin.url");
  std::string url =
      git::WithoutCredentials(git::ResolveAddress(origin.empty() ? parent.url() : origin, listed));
  ASSIGN_OR_RETURN(const git::Address address, git::Address::Parse(url));
  if (parent.remote() && address.kind == git::Address::Kind::kLocal) {
    return BadInput("A remote repository may not use the local path {}.", url);
  }
  return url;
}

}  // namespace

absl::StatusOr<std::vector<Submodule>> SubmoduleFinder::Find(SourceRepository& parent,
                                                             const git::Id& tree) {
  std::vector<Submodule> found;
  RETURN_IF_ERROR(Collect(parent, tree, "", 0, found));
  return found;
}

absl::Status SubmoduleFinder::Collect(SourceRepository& parent, const git::Id& tree,
                                      const std::string& prefix, int depth,
                                      std::vector<Submodule>& found) {
  ASSIGN_OR_RETURN(const auto file, git::FindFile(parent.git(), tree, ".gitmodules"));
  if (!file || !file->is_file()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string gitmodules, parent.git().ReadBlob(file->id));

  for (const Listing& listing : Listing::Parse(gitmodules)) {
    const std::string path = prefix + listing.path;
    ASSIGN_OR_RETURN(const auto entry, git::FindFile(parent.git(), tree, listing.path));
    if (!entry || entry->mode != git::Mode::kSubmodule) continue;
    if (std::ranges::count(found, path, &Submodule::path) > 0) continue;
    if (depth >= kMaxDepth || found.size() >= kMaxSubmodules) {
      return BadInput("The tree is past the limit of {} submodules or {} levels of them.",
                      kMaxSubmodules, kMaxDepth);
    }

    absl::StatusOr<Submodule> located = Locate(parent, listing, entry->id);
    if (!located.ok()) {
      // A local clone stays usable offline, so the submodule counts as missing. For a remote
      // repository, a transient error fails the attempt so that it is retried.
      const bool permanent = absl::IsInvalidArgument(located.status());
      if (absl::IsCancelled(located.status()) || (parent.remote() && !permanent)) {
        return located.status();
      }
      found.push_back({.path = path, .problem = located.status()});
      continue;
    }
    std::vector<Submodule> nested;
    RETURN_IF_ERROR(Collect(*located->source, located->commit.tree, path + "/", depth + 1, nested));
    located->path = path;
    found.push_back(*std::move(located));
    for (Submodule& inner : nested) found.push_back(std::move(inner));
  }
  return absl::OkStatus();
}

absl::StatusOr<Submodule> SubmoduleFinder::Locate(SourceRepository& parent, const Listing& listing,
                                                  const git::Id& commit) {
  const SourceContext& context = parent.context();
  if (parent.remote()) {
    ASSIGN_OR_RETURN(const std::string url, AddressOf(parent, listing.url));
    return OpenAt(context, url, commit);
  }
  for (const fs::path& copy : LocalCopies(parent.git(), listing.name, listing.path)) {
    if (absl::StatusOr<Submodule> local = OpenAt(context, copy, commit); local.ok()) return local;
  }

  ASSIGN_OR_RETURN(const std::string url, AddressOf(parent, listing.url));
  const std::string key = fmt::format("{} {} {}", context.task.tenant, commit, url);
  RETURN_IF_ERROR(failures_.Find(key));
  absl::StatusOr<Submodule> fetched = OpenAt(context, url, commit);
  if (!fetched.ok() && !absl::IsCancelled(fetched.status()))
    failures_.Record(key, fetched.status());
  return fetched;
}

}  // namespace faultline::runner
