// Tests that share a file with the fix, run by their real tools.

#include <ostream>

#include "absl/strings/str_replace.h"
#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

struct InlineProject {
  std::string name;
  Files settings;
  std::string path;
  // The file before the fix and on it. The fix turns `> 100` into `>= 100`, and adds the test.
  std::string before;
  std::string after;
  Arguments command;
};

void PrintTo(const InlineProject& project, std::ostream* out) {
  *out << project.name;
}

const std::vector<InlineProject> kInlineProjects = {
    {"PythonDoctest",
     {},
     "pricing.py",
     "def free(total):\n    'Over the limit.'\n    return total > 100\n",
     "def free(total):\n    '''From the limit on.\n\n    >>> free(99 + 1)\n    True\n    '''\n"
     "    return total >= 100\n",
     {"/usr/bin/python3", "-m", "pytest", "--doctest-modules", "pricing.py"}},
    {"PythonTestCase",
     {},
     "pricing.py",
     "def free(total):\n    return total > 100\n",
     "import unittest\n\ndef free(total):\n    return total >= 100\n\n"
     "class FreeTest(unittest.TestCase):\n"
     "    def test_boundary(self):\n        self.assertTrue(free(99 + 1))\n",
     {"/usr/bin/python3", "-m", "unittest", "pricing"}},
    {"RustDoctest",
     {{"Cargo.toml", "[package]\nname = 'shop'\nversion = '1.0.0'\nedition = '2021'\n"}},
     "src/lib.rs",
     "pub fn free(total: u32) -> bool { total > 100 }\n",
     "/// ```\n/// assert!(shop::free(99 + 1));\n/// ```\n"
     "pub fn free(total: u32) -> bool { total >= 100 }\n",
     {"cargo", "test", "--doc"}},
    {"VitestInSource",
     {{"vitest.config.mjs", "export default { test: { includeSource: ['src/*.ts'] } };\n"}},
     "src/fee.ts",
     "export const free = (total: number) => total > 100;\n",
     "export const free = (total: number) => total >= 100;\n\nif (import.meta.vitest) {\n"
     "  const { it, expect } = import.meta.vitest;\n"
     "  it('boundary', () => expect(free(99 + 1)).toBe(true));\n}\n",
     {"node_modules/.bin/vitest", "run"}},
};

class InlineTest : public ::testing::TestWithParam<InlineProject> {};

TEST_P(InlineTest, IsCopiedWithoutTheFixAndIsNotUndone) {
  const InlineProject& project = GetParam();
  const GitRepo repo;
  repo.Write(project.settings);
  repo.Commit({{".gitignore", "node_modules\n"}, {project.path, project.before}});
  const std::string fix = repo.Commit({{project.path, project.after}});
  repo.Commit({{project.path, absl::StrReplaceAll(project.after, {{"99 + 1", "98 + 2"}})}});
  fs::create_symlink(SourceFolder() / "tests/tools/node_modules", repo.path() / "node_modules");

  EXPECT_TRUE(Concluded(Faultline(repo, Arguments{"prove", fix, "--json", "--"} + project.command),
                        v1::VERDICT_PROVEN, 0));
  EXPECT_TRUE(
      Concluded(Faultline(repo, Arguments{"reprove", fix, "--json", "--"} + project.command),
                v1::VERDICT_STILL_GUARDING, 0));
}

INSTANTIATE_TEST_SUITE_P(, InlineTest, ::testing::ValuesIn(kInlineProjects),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace faultline::testing
