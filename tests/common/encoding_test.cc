#include "common/encoding.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using std::string_view_literals::operator""sv;

TEST(DecodeText, LeavesUtf8AndItsLineEndsAlone) {
  EXPECT_EQ(Must(DecodeText("")), "");
  EXPECT_EQ(Must(DecodeText("x")), "x");
  EXPECT_EQ(Must(DecodeText("café\r\n")), "café\r\n");
}

TEST(DecodeText, DropsTheByteOrderMark) {
  EXPECT_EQ(Must(DecodeText("\xEF\xBB\xBFx")), "x");
}

TEST(DecodeText, ReadsUtf16InBothOrdersWithOrWithoutAMark) {
  EXPECT_EQ(Must(DecodeText("\xFF\xFEx\0\xAC\x20"sv)), "x€");
  EXPECT_EQ(Must(DecodeText("\xFE\xFF\0x\x20\xAC"sv)), "x€");
  EXPECT_EQ(Must(DecodeText("x\0\xAC\x20"sv)), "x€");
  EXPECT_EQ(Must(DecodeText("\0x\x20\xAC"sv)), "x€");
  EXPECT_EQ(Must(DecodeText("\xFF\xFE\xAC\x20\xAC\x20")), "€€");
}

TEST(DecodeText, ReportsTheLineOfInvalidBytes) {
  EXPECT_TRUE(IsBadInput(DecodeText("one\ncaf\xE9\n").status(), "line 2 is not valid UTF-8"));
  EXPECT_TRUE(IsBadInput(DecodeText("\xFF\xFEx\0y"sv).status(), "line 1 is not valid UTF-16LE"));
  EXPECT_TRUE(IsBadInput(DecodeText("one\n\n\0"sv).status(), "line 3 holds a zero byte"));
}

}  // namespace
}  // namespace faultline::testing
