#include "runner/execution/layers.h"

#include <algorithm>
#include <array>

#include "common/ids.h"
#include "common/text.h"
#include "runner/execution/setup_inputs.h"
#include "runner/sandbox/folders.h"
#include "runner/sandbox/shim/trace_codec.h"

namespace faultline::runner {
namespace {

constexpr absl::Duration kDefaultTimeout = absl::Minutes(30);

// In a layer, beside the folders of its volumes.
constexpr std::string_view kTraceFile = "trace";
constexpr std::size_t kMaxTraceBytes = std::size_t{1} << 30;
constexpr std::array kInheritedProxyVariables = {"http_proxy", "https_proxy", "no_proxy",
                                                 "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"};

void ShareNetwork(const Environment& host_env, SandboxSpec& spec) {
  spec.dangerously_share_the_network = true;
  spec.mounts.push_back(Mount::File(ReadFile("/etc/resolv.conf").value_or(""), "/etc/resolv.conf"));
  for (const char* name : kInheritedProxyVariables) {
    // An address with an @ in it holds a password.
    const auto variable = host_env.find(name);
    if (variable != host_env.end() && !Contains(variable->second, "@")) {
      spec.steps.front().env.insert(*variable);
    }
  }
}

constexpr std::string_view kNotMerged =
    "faultline: this `setup`, its inputs or [env] differ from the default branch's, so it runs "
    "without the runner's proxy, certificate authorities and credentials\n";

absl::Status GrantAccess(const Layers::SetupRights& rights, SandboxSpec& spec, Secrets& secrets) {
  ASSIGN_OR_RETURN(SetupAccess access, SetupAccess::Load(rights.access));
  // A job's variable, such as BASH_ENV or a registry's address, could steer a merged script.
  Environment& env = spec.steps.front().env = rights.project_env;
  ShareNetwork(rights.host_env, spec);
  for (const auto& [name, value] : access.env) env[name] = value;
  spec.mounts.insert(spec.mounts.end(), access.mounts.begin(), access.mounts.end());
  secrets = std::move(access.secrets);
  return absl::OkStatus();
}

// `path` starts with the folder of the layer's volume, which means nothing to the script.
Ending LeftASecret(const fs::path& path, const Secrets& secrets) {
  const std::string name = secrets.Masked(path.lexically_relative(*path.begin()).native());
  return {.detail = fmt::format("it left a credential in {}, which would have been cached", name)};
}

}  // namespace

std::string ChangeStamps::Of(const fs::path& path) {
  const absl::MutexLock lock(&mutex_);
  std::string& stamp = stamps_[path];
  if (stamp.empty()) {
    absl::Time newest = absl::InfinitePast();
    VisitTree(path, [&](const struct stat& status) {
      newest = std::max(newest, absl::TimeFromTimespec(status.st_ctim));
    });
    stamp = fmt::format("{}@{}", path.string(), absl::ToUnixNanos(newest));
  }
  return stamp;
}

Layers::Layers(const Cache& cache, Site& site, std::string_view scope)
    : cache_(cache), site_(site) {
  DependOn(scope);
  DependOn(BootId());
  for (const auto& [name, value] : site.env) DependOn(fmt::format("{}={}", name, value));
}

absl::StatusOr<Layers::Obstacle> Layers::SetUp(const v1::Setup& setup, const Checkout& checkout,
                                               const SetupRights& rights) {
  if (setup.script().empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const std::string digest, InputsDigest(setup, checkout));
  DependOn(digest);

  bool privileged = !rights.access.empty();
  bool turned_down = false;
  const auto prepare = [&](SandboxSpec& spec, const fs::path& scratch, Secrets& secrets) {
    if (privileged) {
      // Judging takes a fetch, so it waits until the layer is found missing. One that is there was
      // made from these very inputs.
      const absl::StatusOr<bool> merged = rights.is_merged();
      RETURN_IF_ERROR(merged.status());
      turned_down = !*merged;
      if (turned_down) return absl::PermissionDeniedError("the setup is not merged");
      RETURN_IF_ERROR(GrantAccess(rights, spec, secrets));
    } else if (rights.network) {
      ShareNetwork(rights.host_env, spec);
    }
    return CopyInputs(setup, checkout.files, site_.layout.TreeChanges(scratch));
  };
  const Recipe recipe = {.kind = "setup",
                         .cause = v1::CAUSE_SETUP_ERROR,
                         .script = setup.script(),
                         .timeout = site_.Timeout(setup.timeout(), kDefaultTimeout),
                         .prepare = prepare};
  if (privileged) {
    DependOn("privileged");
    absl::StatusOr<Obstacle> obstacle = Add(recipe);
    if (!turned_down) return obstacle;
    privileged = false;
    site_.context.log(kNotMerged);
  }
  DependOn(rights.network ? "online" : "offline");
  return Add(recipe);
}

absl::StatusOr<Layers::Obstacle> Layers::Build(const v1::Build& build, const Checkout& checkout,
                                               ChangeStamps& stamps) {
  if (build.script().empty()) return std::nullopt;
  DependOn(checkout.tree_id + checkout.variant);
  DependOn(kTraceFile);
  for (const fs::path& path : site_.layout.borrowed()) {
    DependOn(stamps.Of(site_.layout.tree_inside() / path));
  }
  const auto observe = [&](SandboxSpec& spec, const fs::path& /*scratch*/, Secrets& /*secrets*/) {
    spec.observed_folder = site_.layout.tree_inside();
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(Obstacle obstacle,
                   Add({.kind = "build",
                        .cause = v1::CAUSE_BUILD_ERROR,
                        .script = build.script(),
                        .timeout = site_.Timeout(build.timeout(), kDefaultTimeout),
                        .prepare = observe}));
  if (obstacle) return obstacle;
  ASSIGN_OR_RETURN(const std::string trace,
                   ReadFile(held_.back().folder / kTraceFile, kMaxTraceBytes));
  build_trace_ = DecodeTrace(trace).value_or(Trace());
  return std::nullopt;
}

// Finding the inputs takes a walk through the tree, so the answer is cached too.
absl::StatusOr<std::string> Layers::InputsDigest(const v1::Setup& setup,
                                                 const Checkout& checkout) const {
  const Cache::Key key = {
      .tenant = site_.context.tenant,
      .kind = "inputs",
      .identity = fmt::format("{} {} {}", BootId(), checkout.tree_id + checkout.variant,
                              setup.SerializeAsString())};
  const auto fill = [&](const fs::path& folder) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string digest, DigestInputs(setup, checkout.files));
    return WriteFile(folder / "digest", digest);
  };
  ASSIGN_OR_RETURN(const Cache::Entry entry, cache_.Get(key, site_.context.stop, fill));
  return ReadFile(entry.folder / "digest");
}

void Layers::DependOn(std::string_view fact) {
  identity_ = Sha256(identity_ + std::string(fact));
}

absl::StatusOr<Layers::Obstacle> Layers::Add(const Recipe& recipe) {
  DependOn(recipe.script);
  DependOn(site_.layout.Shape());
  Obstacle obstacle;
  const absl::StatusOr<Cache::Entry> entry = cache_.Get(
      {.tenant = site_.context.tenant, .kind = recipe.kind, .identity = identity_},
      site_.context.stop, [&](const fs::path& layer) { return Make(recipe, layer, obstacle); });
  if (obstacle) return obstacle;
  RETURN_IF_ERROR(entry.status());

  held_.push_back(*entry);
  site_.layout.AddLayer(entry->folder);
  // A script need not make the same layer twice, and the next one must sit on this very one.
  std::error_code ignored;
  DependOn(std::to_string(fs::last_write_time(entry->folder, ignored).time_since_epoch().count()));
  return std::nullopt;
}

absl::Status Layers::Make(const Recipe& recipe, const fs::path& layer, Obstacle& obstacle) {
  ASSIGN_OR_RETURN(Scratch scratch, site_.sandbox.NewScratch());
  ScriptLog log(fmt::format("the {} script", recipe.kind));
  SandboxSpec spec = {.steps = {site_.Script(recipe.script, recipe.timeout, log)}};
  Secrets secrets;
  if (recipe.prepare) RETURN_IF_ERROR(recipe.prepare(spec, scratch.path(), secrets));
  Secrets::Mask mask(secrets);
  const auto print = std::move(spec.steps.front().output);
  spec.steps.front().output = [&](std::string_view output) { print(mask.Add(output)); };
  const auto fail = [&](const Ending& ending) {
    obstacle = log.Failure(recipe.cause, ending);
    return absl::AbortedError(obstacle->obstacle().message());
  };

  site_.context.log(fmt::format("--- {} ---\n", recipe.kind));
  ASSIGN_OR_RETURN(const SandboxResult result, site_.Run(std::move(spec), scratch));
  print(mask.Finish());
  if (result.ending.kind != Ending::Kind::kExited || result.ending.code != 0) {
    if (recipe.cause == v1::CAUSE_BUILD_ERROR) build_trace_ = result.trace;
    return fail(result.ending);
  }
  site_.context.log(fmt::format("--- end of {} ---\n", recipe.kind));
  RETURN_IF_ERROR(scratch.AwaitUnmount());
  RETURN_IF_ERROR(site_.layout.KeepChanges(scratch.path(), layer));
  ASSIGN_OR_RETURN(const std::optional<fs::path> leak, secrets.FindIn(layer));
  if (leak) return fail(LeftASecret(*leak, secrets));
  return WriteFile(layer / kTraceFile, EncodeTrace(result.trace));
}

}  // namespace faultline::runner
