// `faultline prove` on projects that were installed by their own tools. In each, the working copy
// holds the fix: a run that saw any of it would pass before the fix.

#include "common/text.h"
#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

const Arguments kProveWith = {"prove", "HEAD", "--json", "--"};

void Shell(const GitRepo& repo, const std::string& script) {
  const Output output = ChildProgram({"/bin/sh", "-ec", script}, repo.path()).Wait();
  ASSERT_EQ(output.exit_code, 0) << output.out << output.err;
}

class EditableInstall : public ::testing::Test {
 protected:
  EditableInstall() {
    repo.Commit({{".gitignore", ".venv\n*.egg-info\n__pycache__\n"},
                 {"pyproject.toml", "[project]\nname = 'shop'\nversion = '1'\n"},
                 {"src/pricing.py", shop::kBuggy}});
    repo.Commit({{"src/pricing.py", shop::kFixed}, {shop::kTestFile, shop::kTest}});
  }

  // Uses the system's pip and pytest, so that no registry is needed.
  void Install(const fs::path& venv) const {
    Shell(repo, fmt::format("/usr/bin/python3 -m venv --without-pip --system-site-packages {0}\n"
                            "{0}/bin/python -m pip install --no-index --no-build-isolation -e .\n"
                            "{0}/bin/python -c 'import pricing'",
                            venv.string()));
  }

  const GitRepo repo;
};

TEST_F(EditableInstall, InTheRepositoryLoadsTheTreeUnderTest) {
  Install(".venv");
  EXPECT_TRUE(Concluded(Faultline(repo, kProveWith + Arguments{".venv/bin/python", "-m", "pytest"}),
                        v1::VERDICT_PROVEN, 0));
}

TEST_F(EditableInstall, ActivatedElsewhereLoadsTheTreeUnderTest) {
  const fs::path venv = repo.scratch() / "envs/shop";
  Install(venv);
  const Environment activated = {{"VIRTUAL_ENV", venv},
                                 {"PATH", (venv / "bin").string() + ":" + GetEnv("PATH")}};
  EXPECT_TRUE(
      Concluded(Faultline(repo, kProveWith + Arguments{"python", "-m", "pytest"}, activated),
                v1::VERDICT_PROVEN, 0));
}

TEST(NpmWorkspace, LoadsItsOwnPackagesFromTheTreeAndTheRestFromNodeModules) {
  const GitRepo repo;
  WriteFiles(repo.scratch() / "money",
             {{"package.json", R"({"name": "money", "version": "1.0.0"})"},
              {"index.js", "module.exports = (amount) => `${amount} EUR`;\n"}});
  const std::string fee = "module.exports = (total) => require('money')(total {} 100 ? 0 : 8);\n";
  repo.Commit({{".gitignore", "node_modules\n"},
               {"package.json", R"({"private": true, "workspaces": ["packages/*"]})"},
               {"packages/fee/package.json", R"({"name": "fee", "version": "1.0.0",
                  "dependencies": {"money": "file:../../../money-1.0.0.tgz"}})"},
               {"packages/fee/index.js", fmt::format(fmt::runtime(fee), ">")},
               {"packages/cart/package.json", R"({"name": "cart", "version": "1.0.0",
                  "dependencies": {"fee": "1.0.0"}, "scripts": {"test": "node --test"}})"}});
  repo.Commit({{"packages/fee/index.js", fmt::format(fmt::runtime(fee), ">=")},
               {"packages/cart/cart.test.js",
                "require('node:test')('boundary', () => {\n"
                "  require('node:assert').equal(require('fee')(100), '0 EUR');\n"
                "});\n"}});
  Shell(repo,
        "export npm_config_cache=$PWD/../npm npm_config_offline=true\n"
        "tar -czf ../money-1.0.0.tgz -C .. money\n"
        "npm install --no-audit --no-package-lock");

  const Output output =
      Faultline(repo, kProveWith + Arguments{"npm", "test", "--workspace", "cart"});
  ASSERT_TRUE(Concluded(output, v1::VERDICT_PROVEN, 0));
  EXPECT_EQ(output.job().runs(0).evidence(), v1::EVIDENCE_REPORT);
}

TEST(CMakeProject, IsBuiltOnceForEachTree) {
  const GitRepo repo;
  repo.Commit(
      {{".gitignore", "build\n"},
       {"faultline.toml", "[build]\nscript = 'cmake -B build -G Ninja && ninja -C build'\n"},
       {"CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.25)\n"
        "project(shop CXX)\n"
        "find_package(GTest REQUIRED)\n"
        "file(GLOB tests tests/*.cc)\n"
        "add_executable(fee_test fee.cc ${tests})\n"
        "target_link_libraries(fee_test GTest::gtest_main)\n"},
       {"fee.cc", "int Fee(int total) { return total > 100 ? 0 : 8; }\n"}});
  repo.Commit({{"fee.cc", "int Fee(int total) { return total >= 100 ? 0 : 8; }\n"},
               {"tests/fee_test.cc",
                "#include <gtest/gtest.h>\n"
                "int Fee(int total);\n"
                "TEST(Fee, Boundary) { EXPECT_EQ(Fee(100), 0); }\n"}});
  repo.Write({{"build/CMakeCache.txt", "a stale build, which CMake would choke on"}});

  const Output output = Faultline(repo, kProveWith + Arguments{"build/fee_test"});
  ASSERT_TRUE(Concluded(output, v1::VERDICT_PROVEN, 0));
  const v1::Job job = output.job();
  EXPECT_EQ(job.runs(0).failures(0).case_id(), "Fee.Boundary");

  int builds = 0;
  for (const v1::Run& run : job.runs()) {
    builds += Contains(Faultline(repo, {"logs", "1", run.step()}).out, "--- build ---") ? 1 : 0;
  }
  EXPECT_EQ(builds, 2);
}

// `make` compares modification times, so those must not depend on how the cache obtained a tree.
class MakeProject : public ::testing::Test {
 protected:
  MakeProject() {
    repo.Write({{"Makefile", "pricing.py: pricing.in\n\tcp pricing.in pricing.py\n"},
                {"pricing.in", shop::kBuggy},
                {shop::kTestFile, shop::kTest}});
  }

  Output Prove() const {
    return Faultline(repo, Arguments{"prove", "HEAD", "--json"} + shop::kPytest);
  }

  const GitRepo repo;
};

TEST_F(MakeProject, ACommentDoesNotBecomeAFixByRenewingAStaleGeneratedFile) {
  repo.Commit({{"faultline.toml", "[build]\nscript = 'make'\n"},
               {"pricing.in", shop::kFixed},
               {"pricing.py", shop::kBuggy}});
  repo.Commit({{"pricing.in", "# Fees.\n" + shop::kFixed}});
  EXPECT_TRUE(Concluded(Prove(), v1::VERDICT_UNPROVEN, 3));
}

TEST_F(MakeProject, WorkingCopyOutputIsRebuiltForATreeThatWasCachedEarlier) {
  repo.Commit({{".gitignore", "pricing.py\n"}});
  repo.Commit({{"pricing.in", shop::kFixed}});
  const std::string settings = "include_ignored = ['pricing.py']\n[build]\nscript = '{}'\n";
  repo.Write({{"faultline.toml", fmt::format(fmt::runtime(settings), "make -B")}});
  ASSERT_TRUE(Concluded(Prove(), v1::VERDICT_PROVEN, 0));

  Shell(repo, "make");
  repo.Write({{"faultline.toml", fmt::format(fmt::runtime(settings), "make")}});
  EXPECT_TRUE(Concluded(Prove(), v1::VERDICT_PROVEN, 0));
}

}  // namespace
}  // namespace faultline::testing
