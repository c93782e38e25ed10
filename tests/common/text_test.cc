#include "common/text.h"

#include "common/messages.h"
#include "faultline/v1/run.pb.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(Text, LinesDropBothKindsOfLineEnd) {
  EXPECT_THAT(Lines("a\r\n\nb\n"), ElementsAre("a", "", "b"));
  EXPECT_THAT(Lines(""), IsEmpty());
}

TEST(Text, TruncateKeepsCharactersWhole) {
  EXPECT_EQ(Truncate("größe", 3), "gr...");
  EXPECT_EQ(Truncate("größe", 7), "größe");
}

TEST(Text, SummarizeListCountsOmittedItems) {
  EXPECT_EQ(SummarizeList({"a"}), "a");
  EXPECT_EQ(SummarizeList({"a", "b", "c"}), "a, b and c");
  EXPECT_EQ(SummarizeList({"a", "b", "c", "d", "e"}), "a, b, c and 2 more");
}

TEST(Text, ShellJoinQuotesSpecialCharacters) {
  EXPECT_EQ(ShellJoin({"pytest", "a.py::t[$1; x]", "it's", ""}),
            R"(pytest 'a.py::t[$1; x]' 'it'\''s' '')");
}

TEST(Text, OrdinaryTextIsNotEscaped) {
  EXPECT_EQ(EscapeBytes("größe 😀"), "größe 😀");
}

TEST(Text, AnyBytesRoundTripThroughAMessage) {
  // Latin-1, a truncated character, an overlong form, a surrogate, and a character in the escape
  // range.
  for (const std::string bytes :
       {"gr\xf6\xdf", "\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x8f\xba\x80"}) {
    v1::RunTask sent;
    sent.mutable_command()->add_argv(bytes);
    (*sent.mutable_command()->mutable_env())["NAME"] = bytes;
    EscapeStrings(sent);

    v1::RunTask received;
    ASSERT_TRUE(received.ParseFromString(sent.SerializeAsString()));
    UnescapeStrings(received);
    EXPECT_EQ(received.command().argv(0), bytes);
    EXPECT_EQ(received.command().env().at("NAME"), bytes);
  }
}

TEST(Text, PrintableNeutralizesEscapeCodes) {
  EXPECT_EQ(Printable("\x1b[31mred\x1b[0m\r\n\tok"), "red\n\tok");
  EXPECT_EQ(Printable("\x1b]0;title\a\r\xc2\x9b\xff"), R"(\x1b]0;title\x07\x0d\xc2\x9b\xff)");
  EXPECT_EQ(Printable(EscapeBytes("gr\xf6n")), R"(gr\xf6n)");
  EXPECT_EQ(PrintableLine("a\nb"), "a b");
}

}  // namespace
}  // namespace faultline::testing
