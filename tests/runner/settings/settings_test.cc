#include "runner/settings/settings.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

v1::Project Read(std::string_view text) {
  return Must(runner::ParseSettings(text, "faultline.toml"));
}

std::string ErrorOf(std::string_view text) {
  const absl::Status status = runner::ParseSettings(text, "faultline.toml").status();
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << text;
  return MessageOf(status);
}

TEST(Settings, AnEmptyFileSetsNothing) {
  EXPECT_EQ(Read("").DebugString(), "");
  EXPECT_EQ(Read("# Nothing yet.\n").DebugString(), "");
}

TEST(Settings, ReadsTheManualsExample) {
  const std::string manual = Must(ReadFile(SourceFolder() / "docs/settings.md"));
  const std::size_t start = manual.find('\n', manual.find("```toml"));
  const v1::Project project = Read(manual.substr(start, manual.find("```", start) - start));

  EXPECT_EQ(project.DebugString(),
            Parse<v1::Project>(R"pb(
              toolchain: "node20"
              fixtures: "orders"
              include_ignored: "generated"
              test_command: [ "npx", "playwright", "test" ]
              test_patterns: [ "e2e/**", "**/*.spec.ts" ]
              setup {
                script: "npm ci"
                inputs: [ "package.json", "package-lock.json" ]
                timeout { seconds: 600 }
              }
              build { script: "npm run build" }
              services {
                name: "shop"
                script: "node dist/server.js"
                port: 8080
                ready_timeout { seconds: 30 }
              }
              env { key: "SHOP_URL" value: "http://127.0.0.1:8080" }
              limits {
                timeout { seconds: 90 }
                memory_bytes: 2147483648
                processes: 512
                disk_bytes: 1073741824
              }
              switches {
                name: "slow-tax"
                env { key: "TAX_DELAY_MS" value: "5000" }
              }
              switches { name: "no-stock" script: "node scripts/empty-stock.js" }
            )pb")
                .DebugString());
}

TEST(Settings, SplitsACommandAsAShellWould) {
  EXPECT_THAT(Read(R"(test.command = '''go test -run 'A|B$' "a \"b\"" c\ d '' \
                                          ./...''')")
                  .test_command(),
              ElementsAre("go", "test", "-run", "A|B$", "a \"b\"", "c d", "", "./..."));
  EXPECT_THAT(Read(R"(test.command = ["sh", "-c", "a && b", 2])").test_command(),
              ElementsAre("sh", "-c", "a && b", "2"));
}

TEST(Settings, RefusesACommandThatNeedsAShell) {
  EXPECT_THAT(ErrorOf(R"(test.command = "make && ./t")"), HasSubstr("'&' needs a shell"));
  EXPECT_THAT(ErrorOf(R"(test.command = "A=1 pytest")"), HasSubstr("under [env]"));
  EXPECT_THAT(ErrorOf(R"(test.command = "pytest -k 'a")"), HasSubstr("never closed"));
  EXPECT_THAT(ErrorOf("test.command = []"), HasSubstr("names no program"));
}

TEST(Settings, ReadsSizesAndDurationsInTheirUsualSpellings) {
  EXPECT_EQ(Read("limits.memory = ' 1.5 gib '").limits().memory_bytes(), 1536U << 20);
  EXPECT_EQ(Read("limits.memory = '2MB'").limits().memory_bytes(), 2'000'000);
  EXPECT_EQ(Read("limits.memory = '2m'").limits().memory_bytes(), 2 << 20);
  EXPECT_EQ(Read("limits.timeout = 45").limits().timeout().seconds(), 45);
  EXPECT_EQ(Read("limits.timeout = '1h 30m'").limits().timeout().seconds(), 5400);
}

TEST(Settings, KeepsServicesInTheFilesOrder) {
  const v1::Project project =
      Read("[services.web]\nscript = 'w'\nport = 1\n[services.db]\nscript = 'd'\nport = 2");
  ASSERT_THAT(project.services(), SizeIs(2));
  EXPECT_EQ(project.services(0).name(), "web");
}

TEST(Settings, NamesTheLineOfAMisspeltKeyAndTheNearestRightOne) {
  EXPECT_EQ(ErrorOf("[limits]\n\nmemroy = '1GiB'"),
            "faultline.toml:3: unknown key 'memroy' in [limits]; did you mean 'memory'?");
  EXPECT_EQ(ErrorOf("\n[Service.db]\nport = 1"),
            "faultline.toml:2: unknown key 'Service'; did you mean 'services'?");
  EXPECT_THAT(ErrorOf("[setup]\nscirpt = 'x'"), HasSubstr("did you mean 'script'?"));
  EXPECT_THAT(ErrorOf("[build]\nrun = 'x'"), HasSubstr("the keys here are script, timeout"));
}

TEST(Settings, ReportsATopLevelKeyInsideATable) {
  EXPECT_THAT(ErrorOf("[limits]\ntoolchain = 'go'"), HasSubstr("above the first [table]"));
  EXPECT_THAT(ErrorOf("[env]\ntoolchain = 'go'"), HasSubstr("above the first [table]"));
}

TEST(Settings, SaysWhatAWrongValueShouldBe) {
  EXPECT_EQ(
      ErrorOf("[limits]\nmemory = 512"),
      R"(faultline.toml:2: limits.memory is 512, but must be a size such as "512MiB" or "2GiB")");
  EXPECT_THAT(ErrorOf("limits.disk = '-1GB'"), HasSubstr("must be a size"));
  EXPECT_THAT(ErrorOf("limits.timeout = 'soon'"), HasSubstr("must be a duration"));
  EXPECT_THAT(ErrorOf("services.a = {script = 'x', port = 70000}"), HasSubstr("from 1 to 65535"));
  EXPECT_THAT(ErrorOf("test = 'pytest'"), HasSubstr("[test] with command = ..."));
  EXPECT_THAT(ErrorOf("[[services]]\nname = 'a'"), HasSubstr("[services.NAME]"));
  EXPECT_THAT(ErrorOf("[services]\nport = 1"), HasSubstr("[services.NAME]"));
  EXPECT_THAT(ErrorOf("env.PYTHON = 3.10"), HasSubstr("must be a string in quotes"));
  EXPECT_THAT(ErrorOf("env.'A=B' = 'x'"), HasSubstr("not a name"));
  EXPECT_THAT(ErrorOf("include_ignored = [\n'a',\n'../b']"), HasSubstr(":3: include_ignored"));
  EXPECT_THAT(ErrorOf("fixtures = ['data/orders']"), HasSubstr("not paths"));
  EXPECT_THAT(ErrorOf("\n[test\n"), StartsWith("faultline.toml:2: not valid TOML"));
}

TEST(Settings, RefusesIncompleteConflictingAndOversizedSettings) {
  EXPECT_THAT(ErrorOf("[setup]\ninputs = 'a'"), HasSubstr(":1: setup needs a 'script'"));
  EXPECT_THAT(ErrorOf("[switches.a]"), HasSubstr("switches nothing"));
  EXPECT_THAT(ErrorOf("services.a = {script = 'x', port = 1}\n"
                      "services.b = {script = 'y', port = 1}"),
              HasSubstr(":2: services.b has the same port as services.a"));
  EXPECT_THAT(ErrorOf(std::string(300'000, '#')), HasSubstr("larger than 256 KiB"));
}

TEST(Settings, AcceptsCrlfByteOrderMarksAndUtf16) {
  const std::string text =
      " [build] \r\nscript = '''\r\na\r\nb\r\n'''\t\r\n[test]\r\nfiles = ' ./t '";
  std::string utf16 = "\xFF\xFE";
  for (const char c : text) utf16 += {c, '\0'};

  for (const std::string& saved : {text, "\xEF\xBB\xBF" + text, utf16}) {
    const v1::Project project = Read(saved);
    EXPECT_EQ(project.build().script(), "a\nb");
    EXPECT_THAT(project.test_patterns(), ElementsAre("t"));
  }
  EXPECT_THAT(ErrorOf("test.command = 'npm\u00A0test'"), HasSubstr("no-break space"));
  EXPECT_THAT(ErrorOf("\n# caf\xE9"), StartsWith("faultline.toml: line 2 is not valid UTF-8"));
}

TEST(Settings, FailsByTakesTheValuesOfTheFlag) {
  const auto parse = [](const std::string& value) {
    return runner::ParseSettings("[test]\nfails_by = '" + value + "'\n", runner::kSettingsFile);
  };
  EXPECT_EQ(Must(parse("exit-code")).fails_by(), v1::FAILS_BY_EXIT_CODE);
  EXPECT_TRUE(IsBadInput(parse("exit").status(), "missing-name, exit-code"));
}

}  // namespace
}  // namespace faultline::testing
