#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

// Locations are reported as if this were the project's `sample.cc`.
#line 10 "sample.cc"

namespace {

class SetUpAsserts : public testing::Test {
  void SetUp() override { ASSERT_EQ(8, 0); }
};

class SetUpThrows : public testing::Test {
  void SetUp() override { throw std::runtime_error("no database"); }
};

class SuiteThrows : public testing::Test {
 public:
  static void SetUpTestSuite() { throw std::runtime_error("no database"); }
};

TEST_F(SetUpAsserts, A) {}
TEST_F(SetUpThrows, A) {}
TEST_F(SuiteThrows, A) {}

TEST(Body, Passes) {}

TEST(Body, Asserts) {
  EXPECT_EQ(8, 0);
}

TEST(Body, Throws) {
  throw std::runtime_error("no fee");
}

TEST(Body, Skips) {
  GTEST_SKIP();
}

TEST(Body, DISABLED_Off) {}

TEST(Body, Exits) {
  ADD_FAILURE();
  std::exit(0);
}

TEST(Body, Aborts) {
  std::abort();
}

TEST(Body, ExpectsADeath) {
  EXPECT_DEATH(std::abort(), "");
}

TEST(Body, ExitsWithAFailure) {
  std::exit(1);
}

TEST(Body, Hangs) {
  close(creat("hanging", 0644));
  pause();
}

class TearDownAsserts : public testing::Test {
  void TearDown() override { ASSERT_EQ(8, 0); }
};

TEST_F(TearDownAsserts, A) {}

}  // namespace
