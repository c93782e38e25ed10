#include "runner/ecosystems/files.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(Manifests, AreRecognisedByName) {
  for (const char* path :
       {"pyproject.toml", "ui/package.json", "tsconfig.base.json", "go.mod", "Cargo.lock",
        "CMakeLists.txt", "Makefile", "pom.xml", "shop.gemspec", "composer.json"}) {
    EXPECT_TRUE(runner::IsManifest(path)) << path;
  }
  for (const char* path : {"pricing.py", "rates.json", "package.json/a.js", "build.rs", ""}) {
    EXPECT_FALSE(runner::IsManifest(path)) << path;
  }
}

TEST(TestFiles, AreRecognisedInEveryLanguage) {
  for (const char* path :
       {"a/test_fee.py", "fee.spec.ts", "fee_test.go", "src/tests.rs", "fee_test.cc",
        "FeeTest.java", "fee_spec.rb", "FeeTest.php", "tests/rates.csv"}) {
    EXPECT_TRUE(runner::LooksLikeTest(path)) << path;
  }
  for (const char* path : {"fee.py", "latest/fee.go", "Contest.java", "lib/test.js"}) {
    EXPECT_FALSE(runner::LooksLikeTest(path)) << path;
  }
}

}  // namespace
}  // namespace faultline::testing
