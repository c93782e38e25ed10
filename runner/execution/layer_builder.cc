#include "runner/execution/layer_builder.h"

#include <algorithm>
#include <array>

#include "common/ids.h"
#include "common/text.h"
#include "runner/execution/setup_inputs.h"
#include "runner/sandbox/folders.h"
#include "runner/trace/trace_codec.h"

namespace faultline::runner {
namespace {

constexpr absl::Duration kDefaultTimeout = absl::Minutes(30);

// A layer is a folder of a script's file changes, with a subfolder for each writable volume (such
// as the source tree or the home folder). This file beside them holds the trace: the programs and
// paths that the script used.
constexpr std::string_view kTraceFile = "trace";
constexpr std::size_t kMaxTraceBytes = std::size_t{1} << 30;
constexpr std::array kInheritedProxyVariables = {"http_proxy", "https_proxy", "no_proxy",
                                                 "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"};

void ShareNetwork(const Environment& host_env, SandboxSpec& spec) {
  spec.dangerously_share_the_network = true;
  spec.mounts.push_back(Mount::File(ReadFile("/etc/resolv.conf").value_or(""), "/etc/resolv.conf"));
  for (const char* name : kInheritedProxyVariables) {
    // Skip a proxy address that contains an @, since it holds a password.
    const auto variable = host_env.find(name);
    if (variable != host_env.end() && !Contains(variable->second, "@")) {
      spec.steps.front().env.insert(*variable);
    }
  }
}

constexpr std::string_view kNotMerged =
    "faultline: this `setup`, its inputs or [env] differ from the default branch's, so it runs "
    "without the runner's proxy, certificate authorities and credentials\n";

absl::Status GrantAccess(const LayerBuilder::SetupPermissions& permissions, SandboxSpec& spec,
                         Secrets& secrets) {
  ASSIGN_OR_RETURN(SetupAccess access, SetupAccess::Load(permissions.access));
  // Drop the job's variables. One such as BASH_ENV or a registry's address could subvert a script
  // that is trusted because it matches the default branch's.
  Environment& env = spec.steps.front().env = permissions.project_env;
  ShareNetwork(permissions.host_env, spec);
  for (const auto& [name, value] : access.env) env[name] = value;
  spec.mounts.insert(spec.mounts.end(), access.mounts.begin(), access.mounts.end());
  secrets = std::move(access.secrets);
  return absl::OkStatus();
}

// Describes a secret found in a layer. The first component of `path` is the volume's folder, and is
// left out because the script never sees it.
Termination LeakedSecretError(const fs::path& path, const Secrets& secrets) {
  const std::string name = secrets.Masked(path.lexically_relative(*path.begin()).native());
  return {.detail = fmt::format("it left a credential in {}, which would have been cached", name)};
}

}  // namespace

std::string ChangeTimeCache::Of(const fs::path& path) {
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

LayerBuilder::LayerBuilder(const Cache& cache, RunEnvironment& environment, std::string_view scope)
    : cache_(cache), environment_(environment) {
  AddToIdentity(scope);
  // Layers are not synced to disk and a power cut may truncate them, so none is used after a
  // reboot.
  AddToIdentity(BootId());
  for (const auto& [name, value] : environment.env)
    AddToIdentity(fmt::format("{}={}", name, value));
}

absl::StatusOr<LayerBuilder::FailedResult> LayerBuilder::SetUp(
    const v1::Setup& setup, const Checkout& checkout, const SetupPermissions& permissions) {
  if (setup.script().empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const std::string digest, InputsDigest(setup, checkout));
  AddToIdentity(digest);

  // A privileged `setup` gets the operator's proxy, CA bundle and secrets. That is tried first. If
  // the `setup` turns out to be unmerged (to differ from the default branch's), it is run without
  // them, under another cache key.
  bool privileged = !permissions.access.empty();
  bool unmerged = false;
  const auto prepare = [&](SandboxSpec& spec, const fs::path& scratch, Secrets& secrets) {
    if (privileged) {
      // Comparing this `setup` with the default branch's needs a git fetch, so it is done only on a
      // cache miss. A cached layer was made from the same inputs, so it has passed that comparison.
      const absl::StatusOr<bool> merged = permissions.is_merged();
      RETURN_IF_ERROR(merged.status());
      unmerged = !*merged;
      if (unmerged) return absl::PermissionDeniedError("the setup is not merged");
      RETURN_IF_ERROR(GrantAccess(permissions, spec, secrets));
    } else if (permissions.network) {
      ShareNetwork(permissions.host_env, spec);
    }
    return CopyInputs(setup, checkout.files, environment_.layout.TreeChanges(scratch));
  };
  const LayerSpec layer_spec = {.kind = "setup",
                                .cause = v1::CAUSE_SETUP_ERROR,
                                .script = setup.script(),
                                .timeout = environment_.Timeout(setup.timeout(), kDefaultTimeout),
                                .prepare = prepare};
  if (privileged) {
    AddToIdentity("privileged");
    absl::StatusOr<FailedResult> obstacle = Add(layer_spec);
    if (!unmerged) return obstacle;
    privileged = false;
    environment_.context.log(kNotMerged);
  }
  AddToIdentity(permissions.network ? "online" : "offline");
  return Add(layer_spec);
}

absl::StatusOr<LayerBuilder::FailedResult> LayerBuilder::Build(const v1::Build& build,
                                                               const Checkout& checkout,
                                                               ChangeTimeCache& stamps) {
  if (build.script().empty()) return std::nullopt;
  AddToIdentity(checkout.tree_id + checkout.variant);
  AddToIdentity(kTraceFile);
  for (const fs::path& path : environment_.layout.borrowed()) {
    AddToIdentity(stamps.Of(environment_.layout.tree_inside() / path));
  }
  const auto observe = [&](SandboxSpec& spec, const fs::path& /*scratch*/, Secrets& /*secrets*/) {
    spec.observed_folder = environment_.layout.tree_inside();
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(FailedResult obstacle,
                   Add({.kind = "build",
                        .cause = v1::CAUSE_BUILD_ERROR,
                        .script = build.script(),
                        .timeout = environment_.Timeout(build.timeout(), kDefaultTimeout),
                        .prepare = observe}));
  if (obstacle) return obstacle;
  ASSIGN_OR_RETURN(const std::string trace,
                   ReadFile(pinned_layers_.back().folder / kTraceFile, kMaxTraceBytes));
  build_trace_ = DecodeTrace(trace).value_or(Trace());
  return std::nullopt;
}

// Returns the digest of the setup's inputs. It is cached, since finding the inputs walks the whole
// tree.
absl::StatusOr<std::string> LayerBuilder::InputsDigest(const v1::Setup& setup,
                                                       const Checkout& checkout) const {
  const Cache::Key key = {
      .tenant = environment_.context.tenant,
      .kind = "inputs",
      .identity = fmt::format("{} {} {}", BootId(), checkout.tree_id + checkout.variant,
                              setup.SerializeAsString())};
  const auto fill = [&](const fs::path& folder) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string digest, DigestInputs(setup, checkout.files));
    return WriteFile(folder / "digest", digest);
  };
  ASSIGN_OR_RETURN(const Cache::Entry entry, cache_.Get(key, environment_.context.stop, fill));
  return ReadFile(entry.folder / "digest");
}

void LayerBuilder::AddToIdentity(std::string_view input) {
  identity_ = Sha256(identity_ + std::string(input));
}

absl::StatusOr<LayerBuilder::FailedResult> LayerBuilder::Add(const LayerSpec& layer_spec) {
  AddToIdentity(layer_spec.script);
  AddToIdentity(environment_.layout.CacheKey());
  FailedResult obstacle;
  const absl::StatusOr<Cache::Entry> entry = cache_.Get(
      {.tenant = environment_.context.tenant, .kind = layer_spec.kind, .identity = identity_},
      environment_.context.stop,
      [&](const fs::path& layer) { return Make(layer_spec, layer, obstacle); });
  if (obstacle) return obstacle;
  RETURN_IF_ERROR(entry.status());

  pinned_layers_.push_back(*entry);
  environment_.layout.AddLayer(entry->folder);
  // If this layer is evicted and built again, it may hold different files. The next layer's cache
  // key therefore includes this layer's modification time.
  std::error_code ignored;
  AddToIdentity(
      std::to_string(fs::last_write_time(entry->folder, ignored).time_since_epoch().count()));
  return std::nullopt;
}

absl::Status LayerBuilder::Make(const LayerSpec& layer_spec, const fs::path& layer,
                                FailedResult& obstacle) {
  ASSIGN_OR_RETURN(Scratch scratch, environment_.sandbox.NewScratch());
  ScriptLog log(fmt::format("the {} script", layer_spec.kind));
  SandboxSpec spec = {
      .steps = {environment_.ScriptStep(layer_spec.script, layer_spec.timeout, log)}};
  Secrets secrets;
  if (layer_spec.prepare) RETURN_IF_ERROR(layer_spec.prepare(spec, scratch.path(), secrets));
  Secrets::Mask mask(secrets);
  const auto print = std::move(spec.steps.front().output);
  spec.steps.front().output = [&](std::string_view output) { print(mask.Add(output)); };
  const auto fail = [&](const Termination& termination) {
    obstacle = log.Failure(layer_spec.cause, termination);
    return absl::AbortedError(obstacle->obstacle().message());
  };

  environment_.context.log(fmt::format("--- {} ---\n", layer_spec.kind));
  ASSIGN_OR_RETURN(const SandboxResult result, environment_.Run(std::move(spec), scratch));
  print(mask.Finish());
  if (result.termination.kind != Termination::Kind::kExited || result.termination.code != 0) {
    if (layer_spec.cause == v1::CAUSE_BUILD_ERROR) build_trace_ = result.trace;
    return fail(result.termination);
  }
  environment_.context.log(fmt::format("--- end of {} ---\n", layer_spec.kind));
  RETURN_IF_ERROR(scratch.AwaitUnmount());
  RETURN_IF_ERROR(environment_.layout.KeepChanges(scratch.path(), layer));
  ASSIGN_OR_RETURN(const std::optional<fs::path> leak, secrets.FindIn(layer));
  if (leak) return fail(LeakedSecretError(*leak, secrets));
  return WriteFile(layer / kTraceFile, EncodeTrace(result.trace));
}

}  // namespace faultline::runner
