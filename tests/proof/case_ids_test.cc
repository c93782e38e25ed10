#include "proof/case_ids.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(IdPattern, MasksWhatCouldBeGenerated) {
  EXPECT_EQ(proof::IdPattern("t.py::test_fee[a[0]-b]"), "t.py::test_fee[<*>]");
  EXPECT_EQ(proof::IdPattern("cart > ships abcd-12ef free"), "cart > ships <*> free");
  EXPECT_EQ(proof::IdPattern("fee with data set \"xyz\""), "fee with data set \"<*>\"");
  EXPECT_EQ(proof::IdPattern("an open ( bracket"), "an open ( bracket");
}

}  // namespace
}  // namespace faultline::testing
