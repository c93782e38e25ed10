#include "tests/runner/source/fixture.h"

#include "common/ids.h"
#include "common/process.h"
#include "common/text.h"

namespace faultline::testing {

SourceTest::SourceTest() {
  repository_.set_url(repo_.path());
  options_.cache_folder = repo_.scratch() / "cache";
  options_.allowed_repositories = {repo_.scratch()};
  context_.tenant = "shop";
  context_.download = [this](const std::string& digest) { return uploads_.at(digest); };
  context_.log = [](std::string_view /*output*/) {};
  Restart();
}

void SourceTest::Restart() {
  sources_ = Must(runner::Sources::Create(options_));
}

absl::StatusOr<v1::InspectResult> SourceTest::Ask(const std::string& question) {
  return sources_->Inspect(context_, repository_, Parse<v1::InspectTask>(question));
}

absl::StatusOr<runner::Checkout> SourceTest::CheckOut(const std::string& commit,
                                                      const std::string& edits) {
  auto tree = Parse<v1::TreeSpec>(edits);
  tree.set_commit(commit);
  return sources_->CheckOut(context_, repository_, tree);
}

absl::StatusOr<v1::Fix> SourceTest::Describe(const std::string& revision, const std::string& more) {
  ASSIGN_OR_RETURN(const v1::InspectResult answer,
                   Ask(fmt::format("describe_fix {{ revision: '{}' {} }}", revision, more)));
  return answer.fix();
}

absl::StatusOr<std::string> SourceTest::Resolve(const std::string& revision) {
  ASSIGN_OR_RETURN(
      const v1::InspectResult answer,
      Ask(fmt::format("describe_revision {{ revision: '{}' project {{}} }}", revision)));
  return answer.revision().commit().id();
}

std::string SourceTest::Upload(const std::string& content) {
  return uploads_.emplace(Sha256(content), content).first->first;
}

std::string Read(const runner::Checkout& checkout, const std::string& path) {
  return Must(ReadFile(checkout.folder / path));
}

std::string GitInside(const runner::Checkout& checkout, const std::string& arguments) {
  ProcessSpec spec = {.argv = {"bwrap", "--unshare-user", "--dev", "/dev", "--chdir", "/tree"},
                      .env = {{"PATH", "/usr/bin:/bin"}}};
  const auto mount = [&](const fs::path& outside, const fs::path& inside) {
    spec.argv.insert(spec.argv.end(), {"--ro-bind-try", outside, inside});
  };
  for (const char* system : {"/usr", "/bin", "/lib", "/lib64"}) mount(system, system);
  mount(checkout.folder, "/tree");
  for (const auto& [outside, inside] : checkout.object_folders) mount(outside, inside);
  spec.argv.insert(spec.argv.end(), {"sh", "-c", "git " + arguments});

  const Captured git = Must(Capture(spec, absl::Minutes(2)));
  EXPECT_EQ(git.exit_code, 0) << git.err;
  return std::string(Trim(git.out));
}

}  // namespace faultline::testing
