// Tests the fixtures and the `setup` access that a runner's operator provides.

#include "runner/execution/secrets.h"
#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

std::string WithSetup(const std::string& script) {
  return fmt::format("project {{ setup {{ script: '{}' }} }}", script);
}

TEST(Fixtures, AreReadOnlyAndVisibleOnlyToTestsThatAskForThem) {
  ExecutorHarness harness;
  WriteFiles(harness.home, {{"data/rows", "42\n"}, {"other/rows", ""}});
  harness.options.fixtures = {{"orders", harness.home / "data"}, {"other", harness.home / "other"}};
  const runner::Checkout tree = harness.Tree({});
  EXPECT_THAT(
      harness.Output(tree, "cd $FAULTLINE_FIXTURES; ls; cat orders/rows; ! touch orders/new",
                     R"(project { fixtures: 'orders'
                                      setup { script: 'test ! -e /faultline/fixtures' } })"),
      HasSubstr("\norders\n42\n"));
  EXPECT_EQ(harness.Output(tree, "test ! -e /faultline/fixtures"), "");
  EXPECT_TRUE(IsBadInput(harness.TryRun(tree, "true", "project { fixtures: '../data' }").status(),
                         "no fixture named ../data. It offers orders and other"));
}

TEST(Fixtures, TheExecutorRefusesToStartIfARunCouldReadAPrivatePath) {
  ExecutorHarness harness;
  harness.options.fixtures = {{"all", harness.home}};
  for (const fs::path& path : {harness.home / "token", fs::path("/usr/share/token")}) {
    harness.options.private_paths = {path};
    EXPECT_TRUE(IsBadInput(runner::Executor::Create(harness.options).status(), path));
  }
}

TEST(NamedPaths, ErrorsExplainTheProblemWithoutQuotingTheValue) {
  const auto parse = [](const std::vector<std::string>& values) {
    return runner::ParseNamedPaths("--flag", values).status();
  };
  for (const char* value : {"/tmp", "=/tmp", "a/b=/tmp", "..=/tmp"}) {
    EXPECT_TRUE(IsBadInput(parse({value}), "NAME=PATH"));
  }
  EXPECT_TRUE(IsBadInput(parse({"a=/tmp", "a=/usr"}), "twice"));
  EXPECT_TRUE(IsBadInput(parse({"a="}), "does not exist"));
  EXPECT_THAT(MessageOf(parse({"TOKEN=hunter2"})), Not(HasSubstr("hunter2")));
}

class SetupAccess : public WithAndWithoutOverlays {
 protected:
  SetupAccess() {
    WriteFiles(harness.home,
               {{"token", "\xEF\xBB\xBFtop-secret-token\r\n"}, {"ca", "AUTHORITY\n"}});
    harness.options.setup_access = {.proxy = "http://me:proxy-password@proxy.invalid",
                                    .ca_file = harness.home / "ca",
                                    .secret_files = {{"TOKEN", harness.home / "token"}}};
  }

  const runner::Checkout tree_ = harness.Tree({});
};

TEST_P(SetupAccess, IsGivenOnlyToSetupAndMaskedInTheLog) {
  const std::string log = harness.Output(
      tree_, "echo test:$TOKEN$https_proxy$SSL_CERT_FILE:; test ! -e /faultline/setup",
      WithSetup("echo ${#TOKEN} $TOKEN $https_proxy; cat $SSL_CERT_FILE; printf $TOKEN"));
  EXPECT_THAT(
      log, AllOf(HasSubstr("16 [secret] [secret]\nAUTHORITY\n[secret]---"), HasSubstr("test::")));
}

TEST_P(SetupAccess, AFailureDoesNotQuoteASecret) {
  const ExecutorHarness::RunOutput ran =
      Must(harness.TryRun(tree_, "true", WithSetup("echo error: $TOKEN; false")));
  EXPECT_THAT(ran.result.obstacle().message(), HasSubstr("error: [secret]"));
  EXPECT_THAT(ran.result.DebugString(), Not(HasSubstr("top-secret")));
}

TEST_P(SetupAccess, ALayerThatContainsASecretIsNotCached) {
  for (const char* script :
       {"echo a${TOKEN}b > ~/.npmrc", "ln -s $TOKEN link", "touch $TOKEN", "env > variables"}) {
    const ExecutorHarness::RunOutput ran = Must(harness.TryRun(tree_, "true", WithSetup(script)));
    EXPECT_EQ(ran.result.cause(), v1::CAUSE_SETUP_ERROR) << script;
    EXPECT_THAT(ran.result.obstacle().message(),
                AllOf(HasSubstr("left a credential in"), Not(HasSubstr("top-secret"))));
  }
  runner::Secrets secrets;
  Must(secrets.Add("top-secret-token"));
  EXPECT_EQ(Must(secrets.FindIn(harness.options.cache_folder / "layers")), std::nullopt);
}

TEST_P(SetupAccess, AnUnmergedSetupGetsNothingAndNoNetwork) {
  harness.merged = false;
  EXPECT_THAT(
      harness.Output(tree_, "true", WithSetup("echo :$TOKEN$https_proxy$PIP_CERT:$GOPROXY")),
      HasSubstr("\n::off\n"));
}

INSTANTIATE_TEST_SUITE_P(, SetupAccess, ::testing::Bool(), WithAndWithoutOverlays::Name);

TEST(Secrets, AreMaskedWhereverTheOutputIsCut) {
  runner::Secrets secrets;
  Must(secrets.Add("https://me:password1@host/simple"));
  EXPECT_TRUE(IsBadInput(secrets.Add("short"), "shorter than 8"));
  const std::string_view output = "a password1, Basic bWU6cGFzc3dvcmQx. passw";
  for (std::size_t cut = 0; cut <= output.size(); ++cut) {
    runner::Secrets::Mask mask(secrets);
    std::string masked = mask.Add(output.substr(0, cut));
    masked += mask.Add(output.substr(cut));
    EXPECT_EQ(masked + mask.Finish(), "a [secret], Basic [secret]. passw");
  }
}

TEST(Secrets, AreFoundAcrossThePiecesOfALargeFile) {
  const TempFolder folder = Scratch();
  runner::Secrets secrets;
  Must(secrets.Add("password1"));
  WriteFiles(folder.path(), {{"a/big", std::string((256 << 10) - 4, 'x') + "password1"}});
  EXPECT_EQ(Must(secrets.FindIn(folder.path())), "a/big");
}

}  // namespace
}  // namespace faultline::testing
