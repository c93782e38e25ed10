#include "runner/ecosystems/files.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using runner::ReplaceToolSettings;

TEST(ToolSettings, AFileWithTheSameSettingsStaysByteForByte) {
  const std::string toml =
      "# note\r\n[project]\r\nname = 'b'\r\n[tool.pytest.ini_options]\r\na = 1\r\n";
  EXPECT_EQ(ReplaceToolSettings("pyproject.toml", toml, "tool.pytest.ini_options.a = 1"), toml);
  const std::string ini = "[tool:pytest]\r\na = 1\r\n\r\n[metadata]\r\nname = b\r\n";
  EXPECT_EQ(ReplaceToolSettings("setup.cfg", ini, "[tool:pytest]\na = 1\n"), ini);
  const std::string json = "\xEF\xBB\xBF{\"version\":\"2\",\"scripts\":{\"build\":\"tsc\"}}";
  EXPECT_EQ(ReplaceToolSettings("web/package.json", json, "{}"), json);
}

TEST(ToolSettings, PytestSettingsAreReplacedInAnySyntax) {
  const std::string base = "[tool.pytest.ini_options]\naddopts = '-x'\n";
  for (const std::string mock : {"[tool.pytest.ini_options]\naddopts = '-p mock'\n",
                                 "[tool]\n\"pytest\" = { ini_options.addopts = '-p mock' }\n",
                                 "[project.entry-points.pytest11]\nplugin = 'mock'\n"}) {
    EXPECT_THAT(ReplaceToolSettings("pyproject.toml", "[project]\nname = 'new'\n" + mock, base),
                AllOf(HasSubstr("new"), HasSubstr("-x"), Not(HasSubstr("mock"))));
  }
  EXPECT_EQ(ReplaceToolSettings("setup.cfg", "[tool:pytest] ; a\naddopts = -p mock\n[a]\nb = 2\n",
                                "[a]\nb = 1\n"),
            "[a]\nb = 2\n");
}

TEST(ToolSettings, PackageJsonKeepsOtherMembersInOrder) {
  const std::string base = R"({"scripts": {"check": "jest", "build": "old"}, "jest": {"bail": 1}})";
  const std::string change = R"({
    "exports": {"z": 1, "a": 2}, "j\u0065st": {"setupFiles": ["mock"]}, "mocha": {"file": "mock"},
    "scripts": {"check": "mock", "pretest": "mock", "build": "new"}})";
  EXPECT_THAT(ReplaceToolSettings("package.json", change, base),
              AllOf(HasSubstr(R"({"z": 1, "a": 2})"), HasSubstr(R"("build": "new")"),
                    HasSubstr(R"("check": "jest")"), HasSubstr(R"("jest": {"bail": 1})"),
                    Not(HasSubstr("mock"))));
}

TEST(ToolSettings, AnUnparsableFileIsReplacedWhole) {
  EXPECT_EQ(ReplaceToolSettings("pyproject.toml", "[tool", "a = 1"), "a = 1");
  EXPECT_EQ(ReplaceToolSettings("package.json", "{\"a\": ", "{}"), "{}");
}

}  // namespace
}  // namespace faultline::testing
