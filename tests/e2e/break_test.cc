#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

constexpr const char* kRecipes = R"([
  {"label": "boundary", "file": "pricing.py", "replace": ">=", "with": ">", "test": "tests"},
  {"label": "amount", "file": "pricing.py", "replace": "else 8", "with": "else 9", "test": "tests"}
])";

Files Project() {
  return {{"pricing.py", shop::kFixed},
          {shop::kTestFile, shop::kTest},
          {"mutations/mutations_fees.json", kRecipes}};
}

TEST(Break, JudgesEachRecipeOnTheUncommittedCode) {
  const GitRepo repo;
  repo.Commit({{"pricing.py", shop::kBuggy}});
  repo.Write(Project());
  const std::string status = repo.Git({"status", "--porcelain"});

  const Output output = Faultline(repo, {"break", "--json", "--python", "/usr/bin/python3"});
  EXPECT_TRUE(Concluded(output, v1::VERDICT_NO_TEETH, 1));
  ASSERT_THAT(output.job().parts(), SizeIs(2));
  EXPECT_EQ(output.job().parts(0).verdict(), v1::VERDICT_CAUGHT);
  EXPECT_EQ(repo.Git({"status", "--porcelain"}), status);
  EXPECT_EQ(Must(ReadFile(repo.path() / "pricing.py")), shop::kFixed);
}

TEST(Break, ASyntaxErrorIsNotCaughtByATestThatRunsTheFile) {
  const GitRepo repo;
  repo.Commit(
      {{"fee.py", "print(0 if 100 >= 100 else 8)\n"},
       {"test_fee.py",
        "import os, sys\ndef test_fee(): assert not os.system(sys.executable + ' fee.py')"}});
  const Output output =
      Faultline(repo, {"break", "--json", "--file", "fee.py", "--replace", " else 8", "--test",
                       "test_fee.py", "--python", "/usr/bin/python3"});
  EXPECT_EQ(output.job().verdict(), v1::VERDICT_DID_NOT_RUN);
  EXPECT_THAT(output.job().reason(), HasSubstr("syntax error"));
}

TEST(Break, TheInterpreterFindsASyntaxErrorInAScript) {
  const GitRepo repo;
  repo.Commit({{"fee.sh", "if true; then echo 0; fi\n"},
               {"fee.rb", "if true then print 0; end\n"},
               {"fee.php", "<?php if (true) { echo 0; }\n"},
               {"fee.py", "if True: print(0)\n"},
               {"fee", "#!/usr/bin/env python3\nif True: print(0)\n"},
               {"fee.pl", "if (1) { print 0; }\n"},
               {"test.sh",
                "exec 2>/dev/null\n"
                "[ \"$(perl fee.pl)\" = 0 ] || exit 1\n"
                "[ \"$(bash fee.sh; ruby fee.rb; php fee.php; python3 fee; python3 fee.py)\" = "
                "\"0\n000\n0\" ]\n"},
               {"breaks.json", R"json([
                 {"file": "fee.sh", "replace": "0", "with": "8", "test": "test.sh"},
                 {"file": "fee.sh", "replace": "echo 0;", "test": "test.sh"},
                 {"file": "fee.rb", "replace": "; end", "test": "test.sh"},
                 {"file": "fee.php", "replace": "}", "test": "test.sh"},
                 {"file": "fee.pl", "replace": "}", "test": "test.sh"},
                 {"file": "fee.py", "replace": "if", "with": " if", "test": "test.sh"},
                 {"file": "fee", "replace": "print(0)", "test": "test.sh"}])json"}});
  const v1::Job job =
      Faultline(repo, {"break", "breaks.json", "--json", "--fails-by", "exit-code", "--", "sh"})
          .job();
  ASSERT_THAT(job.parts(), SizeIs(7));
  EXPECT_EQ(job.parts(0).verdict(), v1::VERDICT_CAUGHT);
  for (int index = 1; index < job.parts_size(); ++index) {
    EXPECT_EQ(job.parts(index).verdict(), v1::VERDICT_DID_NOT_RUN) << index;
    EXPECT_THAT(job.parts(index).reason(), HasSubstr("has a syntax error")) << index;
  }
}

TEST(Break, TheRootMayBeASubfolderOrNoRepositoryAtAll) {
  const GitRepo repo;
  WriteFiles(repo.path() / "shop", Project());
  repo.Commit({});
  WriteFiles(repo.scratch() / "plain", Project());
  for (const char* root : {"shop", "../plain"}) {
    const Output output =
        Faultline(repo, {"break", "--json", "--root", root, "--file", "pricing.py", "--replace",
                         ">=", "--with", ">", "--test", shop::kTestFile, "--timeout", "60",
                         "--python", "/usr/bin/python3"});
    EXPECT_TRUE(Concluded(output, v1::VERDICT_CAUGHT, 0)) << root;
  }
}

TEST(Break, CheckNamesStaleRecipesAndRunsNothing) {
  const GitRepo repo;
  repo.Write(Project());
  EXPECT_EQ(Faultline(repo, {"break", "--check"}).exit_code, 0);

  repo.Write({{"pricing.py", shop::kBuggy}});
  const Output output = Faultline(repo, {"break", "--check", "--", "false"});
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.out, AllOf(HasSubstr("boundary"), Not(HasSubstr("amount"))));
}

TEST(Break, MistakesAreUsageErrors) {
  const GitRepo repo;
  EXPECT_TRUE(Refused(Faultline(repo, {"break"}), "no recipes"));
  EXPECT_TRUE(Refused(Faultline(repo, {"break", "--from", "gone.json"}), "gone.json"));
  EXPECT_TRUE(Refused(Faultline(repo, {"break", "--file", "a.py"}), "--replace"));
  EXPECT_TRUE(Refused(Faultline(repo, {"break", "--root", "nowhere"}), "nowhere"));
}

}  // namespace
}  // namespace faultline::testing
