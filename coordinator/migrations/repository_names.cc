#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "common/logging.h"
#include "coordinator/core/repository_name.h"
#include "coordinator/forge/connection.h"
#include "coordinator/forge/keys.h"
#include "coordinator/loop/commit.h"
#include "coordinator/memory/keys.h"
#include "coordinator/migrations/steps.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {
namespace {

// Computes the writes that give each of one tenant's repositories the canonical name of its
// address, and that update every record which refers to an old name.
class RepositoryRenamer {
 public:
  RepositoryRenamer(const Reader& store, std::string tenant)
      : store_(store), tenant_(std::move(tenant)) {}

  absl::StatusOr<Writes> Run() && {
    const auto collect = [this](std::string_view /*key*/, const v1::KnownRepository& repository) {
      repositories_.emplace(repository.name(), repository);
    };
    RETURN_IF_ERROR(
        VisitIntactRecords<v1::KnownRepository>(store_, keys::Repositories(tenant_), collect));
    for (const auto& [name, repository] : repositories_) {
      const std::string new_name = CanonicalRepository(repository.url());
      // Skip a repository whose name is already right, or whose new name belongs to another.
      if (!repositories_.contains(new_name)) RETURN_IF_ERROR(Rename(repository, new_name));
    }
    if (new_names_.empty()) return Writes();

    RETURN_IF_ERROR(RenameIn<v1::Incident>(keys::Incidents(tenant_)));
    RETURN_IF_ERROR(RenameIn<v1::MemoryTest>(keys::Tests(tenant_)));
    RETURN_IF_ERROR(RenameIn<v1::Activity>(keys::Feed(tenant_)));
    RETURN_IF_ERROR(VisitIntactRecords<ForgeRecord>(
        store_, keys::Forge(tenant_),
        [this](std::string_view /*key*/, ForgeRecord& record) { MoveCloneRoot(record); }));
    return std::move(writes_);
  }

 private:
  absl::Status Rename(v1::KnownRepository repository, const std::string& to) {
    const std::string from = repository.name();
    new_names_.emplace(from, to);
    repository.set_name(to);
    writes_[keys::Repository(tenant_, from)] = std::nullopt;
    writes_[keys::Repository(tenant_, to)] = repository.SerializeAsString();

    RETURN_IF_ERROR(
        Move(keys::IncidentOfFix(tenant_, from, ""), keys::IncidentOfFix(tenant_, to, "")));
    RETURN_IF_ERROR(Move(keys::TestsOf(tenant_, from), keys::TestsOf(tenant_, to)));
    RETURN_IF_ERROR(Move(keys::TestsChanged(tenant_, from), keys::TestsChanged(tenant_, to)));
    RETURN_IF_ERROR(Move(keys::Sync(tenant_, from), keys::Sync(tenant_, to)));
    RETURN_IF_ERROR(Move(keys::Proposals(tenant_, from), keys::Proposals(tenant_, to)));
    const auto move_checks = [&](std::string_view key, v1::Checks& checks) {
      checks.set_repository(to);
      writes_[std::string(key)] = std::nullopt;
      writes_[keys::Checks(tenant_, to, checks.commit())] = checks.SerializeAsString();
    };
    return VisitIntactRecords<v1::Checks>(store_, keys::Checks(tenant_, from, ""), move_checks);
  }

  // Moves every record under the prefix `from` to the prefix `to`.
  absl::Status Move(const std::string& from, const std::string& to) {
    return store_.Scan({.prefix = from}, [&](std::string_view key, std::string_view value) {
      writes_[std::string(key)] = std::nullopt;
      writes_[to + std::string(key.substr(from.size()))] = value;
      return true;
    });
  }

  template <typename Record>
  absl::Status RenameIn(const std::string& prefix) {
    return VisitIntactRecords<Record>(store_, prefix, [this](std::string_view key, Record& record) {
      const auto renamed = new_names_.find(record.repository());
      if (renamed == new_names_.end()) return;
      record.set_repository(renamed->second);
      writes_[std::string(key)] = record.SerializeAsString();
    });
  }

  // Updates the forge connection's clone root (the address prefix of its repositories) to match its
  // renamed repositories. If they now have different roots, picks the root with the most tests.
  void MoveCloneRoot(ForgeRecord& record) {
    std::map<std::string, std::string> new_roots;
    std::map<std::string, uint64_t> weights;
    for (const auto& [name, repository] : repositories_) {
      if (!PathOnForge(record.connection(), name)) continue;
      const std::string& new_name = new_names_.contains(name) ? new_names_.at(name) : name;
      // A name has the form ROOT/OWNER/REPOSITORY.
      const std::string owner = new_name.substr(0, new_name.rfind('/'));
      const std::string root = owner.substr(0, owner.rfind('/'));
      new_roots.emplace(new_name, root);
      weights[root] += 1 + repository.tests();
    }
    if (weights.empty()) return;

    const std::string chosen =
        std::ranges::max_element(weights, {}, [](const auto& root) { return root.second; })->first;
    record.mutable_connection()->set_clone_root(chosen);
    writes_[keys::Forge(tenant_)] = record.SerializeAsString();
    for (const auto& [name, root] : new_roots) {
      if (root == chosen) continue;
      Log(LogLevel::kWarning, "the forge connection of {} no longer covers {}, which is outside {}",
          tenant_, name, chosen);
    }
  }

  const Reader& store_;
  const std::string tenant_;
  // Both are keyed by the repository's old name.
  std::map<std::string, v1::KnownRepository> repositories_;
  std::map<std::string, std::string> new_names_;
  Writes writes_;
};

}  // namespace

absl::Status RenameRepositories(Store& store) {
  std::vector<std::string> tenants;
  RETURN_IF_ERROR(store.Scan({.prefix = keys::kAllTenants}, [&](auto key, auto /*value*/) {
    tenants.push_back(keys::TenantIn(key));
    return true;
  }));
  for (const std::string& tenant : tenants) {
    ASSIGN_OR_RETURN(const Writes writes, RepositoryRenamer(store, tenant).Run());
    if (!writes.empty()) RETURN_IF_ERROR(CommitWrites(store, writes));
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
