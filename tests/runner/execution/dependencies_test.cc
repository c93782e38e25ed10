#include <fmt/core.h>

#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

using ::testing::EndsWith;

class LocalDependencies : public ::testing::Test {
 protected:
  LocalDependencies() { harness.options.working_copy = harness.repo.path(); }

  void Commit(const std::string& ignored, const Files& files) {
    harness.repo.Commit({{".gitignore", ignored}});
    if (!files.empty()) harness.repo.Commit(files);
  }

  void Link(const fs::path& target, const fs::path& relative) {
    Must(MakeFolders((harness.repo.path() / relative).parent_path()));
    fs::create_symlink(target, harness.repo.path() / relative);
  }

  void RunOnHost(const std::string& script) {
    const ProcessSpec spec = {.argv = {"sh", "-c", script},
                              .env = harness.options.host_env,
                              .directory = harness.repo.path()};
    const ProcessOutput run = Must(RunAndCapture(spec, absl::Minutes(2)));
    ASSERT_EQ(run.exit_code, 0) << run.err;
  }

  std::string Output(const Files& tree, const std::string& script) {
    return harness.Output(harness.Tree(tree), script);
  }
  std::string FilesSeen(const Files& tree) { return Output(tree, "find . -type f | sort | xargs"); }

  ExecutorHarness harness;
  const fs::path& home = harness.home;
};

TEST_F(LocalDependencies, AnIgnoredVendorFolderIsShownButNotOneOfBuildOutputOrOfTrackedCode) {
  Commit("/vendor\n/api/vendor/*\n!.keep\ndist\n*.o\n",
         {{"api/vendor/.keep", ""}, {"c/vendor/zlib/z.c", ""}});
  harness.repo.Write({{"vendor/a", ""},
                      {"api/vendor/b/b", ""},
                      {"dist/vendor/c", ""},
                      {"c/vendor/z.o", ""},
                      {"new/vendor/d", ""}});
  EXPECT_EQ(FilesSeen({{"api/vendor/.keep", ""}}),
            "./api/vendor/.keep ./api/vendor/b/b ./vendor/a\n");
}

TEST_F(LocalDependencies, AVersionFileIsShownButNoOtherIgnoredFile) {
  Commit("_version.py\n_rates.py\n.env\n*.so\ndist\n", {{"shop/__init__.py", ""}});
  harness.repo.Write({{"shop/_version.py", ""},
                      {"shop/_rates.py", ""},
                      {"shop/version.so", ""},
                      {".env", ""},
                      {"dist/_version.py", ""}});
  EXPECT_EQ(FilesSeen({{"shop/__init__.py", ""}, {"dist/a", ""}}),
            "./dist/a ./shop/__init__.py ./shop/_version.py\n");
  EXPECT_EQ(FilesSeen({{"a", ""}}), "./a\n");
}

TEST_F(LocalDependencies, AVersionFileThatMayHoldTheFixIsNotBorrowed) {
  Commit("version.h\nVersion.js\n", {{"version.h.in", "fixed"}, {"src/Version.ts", ""}});
  harness.repo.Write({{"version.h", ""}, {"Version.js", ""}});
  EXPECT_EQ(FilesSeen({{"version.h.in", "fixed"}}), "./version.h ./version.h.in\n");
  EXPECT_EQ(FilesSeen({{"version.h.in", "buggy"}}), "./version.h.in\n");
}

TEST_F(LocalDependencies, EachKindOfPathDependencyIsMountedTransitively) {
  WriteFiles(home, {{"npm/package.json", R"({"dependencies": {"x": "file:../inner"}})"},
                    {"inner/package.json", "{}"},
                    {"crate/Cargo.toml", ""},
                    {"module/go.mod", ""},
                    {"used/go.mod", ""},
                    {"gem/rates.gemspec", ""}});
  for (const fs::path name : {"npm", "inner", "crate", "module", "used", "gem", "linked", "pth",
                              "edit able", "php", "no_package", "unrelated"}) {
    WriteFiles(home, {{name / "seen", ""}});
  }
  Commit("node_modules\n.venv\nvendor\n",
         {{"package.json", R"({"dependencies": {"a": "file:../npm", "b": "file:../no_package"}})"},
          {"Cargo.toml", "[dependencies]\nrates = { path = \"../crate\" }\n"},
          {"go.mod", "module shop\nreplace rates => ../module\n"},
          {"go.work", "use (\n\t.\n\t../used\n)\n"},
          {"Gemfile", "gem 'rates', path: '../gem'\n# gem 'old', path: '../unrelated'\n"}});
  Link("../../../linked", "node_modules/@acme/linked");
  Link("../../../php", "vendor/acme/rates");
  const fs::path site = ".venv/lib/python3/site-packages";
  harness.repo.Write(
      {{".venv/pyvenv.cfg", ""},
       {site / "a.pth", (home / "pth").string() + "\n"},
       {site / "b.dist-info/direct_url.json",
        fmt::format(R"({{"url": "file://{}/edit%20able", "dir_info": {{"editable": true}}}})",
                    home.string())},
       {"vendor/composer/autoload_real.php", ""},
       {"vendor/composer/installed.json",
        R"({"packages": [{"name": "acme/rates", "dist": {"type": "path"}}]})"}});
  EXPECT_THAT(Output({}, "cd ..; echo */seen"),
              EndsWith("crate/seen edit able/seen gem/seen inner/seen linked/seen module/seen "
                       "npm/seen php/seen pth/seen used/seen\n"));
}

TEST_F(LocalDependencies, APathDependencyIsReadOnlyAndWithoutItsSecrets) {
  WriteFiles(home / "rates", {{"package.json", "{}"},
                              {"index.js", "rates\n"},
                              {".env", "secret"},
                              {"api/.env.local", "secret"},
                              {".npmrc", "secret"},
                              {".git/config", "secret"}});
  Commit("", {{"package.json", R"({"dependencies": {"rates": "file:../rates"}})"}});
  EXPECT_EQ(
      Output({},
             "cat ../rates/index.js; ! grep -r secret ../rates && ! touch ../rates/a 2>/dev/null"),
      "rates\n");
}

TEST_F(LocalDependencies, AFolderThatIsALinkGetsAThrowawayLayerToo) {
  WriteFiles(home / "shared", {{"a.js", "mine\n"}, {".cache/fixed.js", ""}});
  Commit("node_modules\n", {});
  Link("../shared", "node_modules");
  EXPECT_EQ(Output({}, "cd node_modules; echo run >> a.js; cat a.js; ls .cache"), "mine\nrun\n");
  EXPECT_EQ(Must(ReadFile(home / "shared/a.js")), "mine\n");
}

TEST_F(LocalDependencies, ACommittedLinkShowsNothingOfTheHost) {
  WriteFiles(home, {{"private/notes", "secret"}});
  Commit("node_modules\n", {});
  Link("../../private", "node_modules/private");
  harness.repo.Git({"add", "--force", "node_modules/private"});
  EXPECT_EQ(Output({}, "! grep -Rs secret node_modules ../private"), "");
}

TEST_F(LocalDependencies, AnotherCopyOfTheProjectIsNeverShown) {
  Commit(".venv\n", {{"pyproject.toml", "[project]\nname = 'my_shop'\n"}, {"seen", ""}});
  harness.repo.Git({"clone", "--quiet", ".", home / "clone"});
  fs::remove(home / "clone/pyproject.toml");
  WriteFiles(home, {{"copy/pyproject.toml", "[project]\nversion = '1'\nname = 'My-Shop'\n"},
                    {"copy/src/seen", ""},
                    {"other/seen", ""}});
  harness.repo.Write({{".venv/pyvenv.cfg", ""},
                      {".venv/lib/python3/site-packages/a.pth",
                       fmt::format("{0}/clone\n{0}/copy/src\n{0}/other\n{0}\n", home.string())}});
  EXPECT_EQ(Output({}, "cd ..; find . -name seen"), "./other/seen\n");
}

TEST_F(LocalDependencies, ACopyOfAWorkspacePackageIsReplacedByTheTreesVersion) {
  Commit("node_modules\n", {{"package.json", R"({"dependencies": {"fee": "file:./fee"}})"},
                            {"fee/package.json", "{}"}});
  harness.repo.Write({{"node_modules/fee/index.js", "fixed\n"}});
  EXPECT_EQ(Output({{"fee/index.js", "buggy\n"}}, "cat node_modules/fee/index.js"), "buggy\n");
  EXPECT_EQ(Output({}, "ls node_modules/fee"), "");
}

TEST_F(LocalDependencies, GoVendorUsesTheTreesModulesAndNeedsAnUnchangedGoMod) {
  const std::string go_mod =
      "module shop\nrequire x.test/fee v0.0.0\nreplace x.test/fee => ./fee\n";
  Commit("vendor\n", {{"go.mod", go_mod},
                      {"fee/go.mod", "module x.test/fee\n"},
                      {"fee/fee.go", "package fee // fixed\n"},
                      {"main.go", "package main\nimport _ \"x.test/fee\"\n"}});
  RunOnHost("go mod vendor");
  EXPECT_EQ(Output({{"go.mod", go_mod}, {"fee/fee.go", "buggy\n"}}, "cat vendor/x.test/fee/fee.go"),
            "buggy\n");
  EXPECT_EQ(FilesSeen({{"go.mod", "module shop\n"}}), "./go.mod\n");
}

TEST_F(LocalDependencies, ComposersAutoloaderIsMadeForTheTree) {
  Commit("vendor\n",
         {{"composer.json", R"({"autoload": {"classmap": ["src"], "files": ["added.php"]}})"},
          {"added.php", "<?php function added() {}"},
          {"src/Moved.php", "<?php class Fee {}"}});
  RunOnHost("composer dump-autoload --quiet --no-interaction");
  const Files before = {{"composer.json", R"({"autoload": {"classmap": ["src"]}})"},
                        {"src/Fee.php", "<?php class Fee { const A = 'buggy'; }"}};
  EXPECT_THAT(
      Output(
          before,
          R"(php -r 'require "vendor/autoload.php"; echo Fee::A, (int)function_exists("added");')"),
      EndsWith("buggy0"));
}

TEST_F(LocalDependencies, BundlerFindsItsPathWithoutItsCredentials) {
  const Files tree = {{"Gemfile", "gem 'rates'\n"}, {"vendor/app/own.rb", ""}};
  Commit(".bundle\nvendor/bundle\n", tree);
  WriteFiles(home / "rates", {{"lib/rates.rb", "puts 'rates'"},
                              {"rates.gemspec",
                               "Gem::Specification.new('rates', '1') { |s| s.summary = s.author = "
                               "'a'; s.files = ['lib/rates.rb'] }"}});
  RunOnHost(R"(home=$PWD/vendor/bundle/ruby/$(ruby -e 'print RbConfig::CONFIG["ruby_version"]')
               cd ../rates && gem build --silent && gem install --local --install-dir $home *.gem)");
  harness.repo.Write(
      {{".bundle/config", "---\nBUNDLE_PATH: \"vendor/bundle\"\nBUNDLE_GEMS__TEST: \"secret\"\n"}});
  EXPECT_THAT(
      Output(tree, "bundle exec ruby -e 'require \"rates\"' && ! grep secret .bundle/config"),
      EndsWith("rates\n"));
}

TEST_F(LocalDependencies, GemsAreFoundInTheUsersHomesWithoutTheKeyForPublishing) {
  for (const std::string name : {"mine", "homed"}) {
    WriteFiles(
        home / name,
        {{"lib/" + name + ".rb", "puts '" + name + "'"},
         {"a.gemspec", "Gem::Specification.new('" + name +
                           "', '1') { |s| s.summary = s.author = 'a'; s.files = Dir['lib/*'] }"}});
  }
  WriteFiles(home, {{".gem/credentials", "secret"}});
  harness.options.host_env["GEM_HOME"] = home / ".gem";
  RunOnHost(
      "cd ../mine && gem build --silent && gem install --local --user-install *.gem && cd ../homed "
      "&& gem build --silent && gem install --local *.gem");
  EXPECT_EQ(Output({}, "ruby -rmine -rhomed -e '' && ! grep -rs secret ~ $GEM_HOME"),
            "mine\nhomed\n");
}

TEST_F(LocalDependencies, MavenHasItsRepositoryWithoutSettingsOrTheProjectsOwnBuilds) {
  const auto pom = [](const std::string& artifact, const std::string& rest) {
    return fmt::format(
        "<project><modelVersion>4.0.0</modelVersion><groupId>a.b</groupId><artifactId>{}</"
        "artifactId>"
        "<version>1</version><packaging>pom</packaging>{}</project>",
        artifact, rest);
  };
  const Files tree = {{"pom.xml", pom("shop",
                                      "<parent><groupId>a.b</groupId><artifactId>base</"
                                      "artifactId><version>1</version></parent>")}};
  Commit("", tree);
  WriteFiles(home, {{".m2/settings.xml", "secret"},
                    {".gradle/gradle.properties", "secret"},
                    {".gradle/caches/modules-2/a.jar", ""}});
  WriteFiles(home / ".m2/repository/a/b",
             {{"base/1/base-1.pom", pom("base", "")},
              {"base/1/_remote.repositories", "base-1.pom>company-mirror=\n"},
              {"shop/maven-metadata-local.xml", "<version>1</version>"},
              {"shop/1/shop-1.jar", "fixed"},
              {"shop/0/shop-0.jar", ""}});
  EXPECT_THAT(Output(tree,
                     "mvn --offline --quiet --batch-mode validate && ! grep -rs secret ~ && cd "
                     "~/.m2/repository/a/b/shop && echo */*.jar"),
              EndsWith("0/shop-0.jar\n"));
  EXPECT_THAT(Output({{"build.gradle", ""}}, "cd; find .gradle -type f"),
              ".gradle/caches/modules-2/a.jar\n");
}

}  // namespace
}  // namespace faultline::testing
