// Tests the worker that uses real git and a real sandbox.
#include "runner/daemon/worker.h"

#include "common/ids.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(Worker, SendsRepeatedContentOnlyOnce) {
  const GitRepo repo;
  repo.Commit({{"a", "same"}, {"b", "other"}, {"c", "same"}});
  const runner::Worker worker = Must(runner::MakeWorker(
      {.cache_folder = repo.scratch() / "source", .allowed_repositories = {repo.path()}},
      {.cache_folder = repo.scratch() / "runs"}));
  auto task =
      Parse<v1::Task>("inspect { keep_files { tree { commit: 'HEAD' } paths: ['a', 'b', 'c'] } }");
  task.mutable_repository()->set_url(repo.path());

  const v1::TaskResult result = Must(worker({.tenant = "acme"}, task));

  EXPECT_THAT(result.uploads(), ::testing::ElementsAre("same", "other"));
  const v1::KeptFiles& kept = result.inspect().kept_files();
  ASSERT_EQ(kept.files_size(), 3);
  EXPECT_EQ(kept.files(0).digest(), Sha256("same"));
  EXPECT_EQ(kept.files(1).digest(), Sha256("other"));
  EXPECT_EQ(kept.files(2).digest(), Sha256("same"));
}

}  // namespace
}  // namespace faultline::testing
