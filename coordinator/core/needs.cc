#include "coordinator/core/needs.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "common/capabilities.h"
#include "common/clock.h"
#include "common/messages.h"

namespace faultline::coordinator {

scheduler::Priority PriorityOf(const v1::JobSpec& spec) {
  if (spec.priority() == v1::PRIORITY_GUARD) return scheduler::Priority::kGuard;
  if (spec.priority() == v1::PRIORITY_WEEKLY) return scheduler::Priority::kWeekly;
  return scheduler::Priority::kInteractive;
}

scheduler::Needs NeedsOf(const JobRecords& job, const TaskRecord& task) {
  const v1::JobSpec& spec = job.job().spec();
  scheduler::Needs needs = {
      .priority = PriorityOf(spec),
      .capabilities = Capabilities::NeededBy(task.task()),
      .labels = ToVector(spec.labels()),
      .pool = spec.pool(),
      .self_hosted_only = job.record.self_hosted_only(),
      .session = spec.session_id(),
  };
  needs.capabilities.Add(RulesCapability());
  // There is no other runner to wait for, so this one says what it lacks.
  if (!needs.session.empty()) needs.capabilities.RemoveOffers();
  std::ranges::sort(needs.labels);
  needs.labels.erase(std::ranges::unique(needs.labels).begin(), needs.labels.end());
  return needs;
}

absl::Duration StatedTime(const v1::Task& task) {
  const v1::Project& project = task.run().project();
  const v1::TestCommand& command = task.run().command();
  absl::Duration time =
      FromProto(command.has_timeout() ? command.timeout() : project.limits().timeout());
  time += FromProto(project.setup().timeout()) + FromProto(project.build().timeout());
  for (const v1::Service& service : project.services()) time += FromProto(service.ready_timeout());
  return std::clamp(time, absl::ZeroDuration(), absl::Hours(72));
}

std::string CanonicalRepository(std::string_view url) {
  std::string host;
  const std::size_t scheme = url.find("://");
  const bool has_scheme = scheme != std::string_view::npos;
  if (has_scheme) url.remove_prefix(scheme + 3);
  if (!url.starts_with('/')) {
    // Without a scheme, git reads `host:path`. With one, a colon starts the port.
    std::string_view authority = url.substr(0, url.find_first_of(has_scheme ? "/" : ":/"));
    url.remove_prefix(std::min(url.size(), authority.size() + 1));
    authority.remove_prefix(authority.rfind('@') + 1);
    host = authority.substr(0, authority.find(':'));
  }
  const std::filesystem::path rooted = "/" + std::string(url);
  std::string path =
      absl::AsciiStrToLower("/" + rooted.lexically_normal().relative_path().string());
  for (const std::string_view suffix : {"/", ".git", "/"}) {
    if (path.ends_with(suffix)) path.resize(path.size() - suffix.size());
  }
  return absl::AsciiStrToLower(host) + path;
}

bool IsPinned(const v1::Tenant& tenant, std::string_view url) {
  if (tenant.pinned_repositories().empty()) return false;
  const std::string repository = CanonicalRepository(url) + '/';
  return std::ranges::any_of(tenant.pinned_repositories(), [&](const std::string& pin) {
    return repository.starts_with(pin + '/');
  });
}

}  // namespace faultline::coordinator
