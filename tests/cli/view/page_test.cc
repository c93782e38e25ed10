#include "cli/view/page.h"

#include "cli/admin/csv.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using cli::Page;
using cli::Tone;

TEST(Page, ColourComesOnlyFromTonesAndOnlyWhenAskedFor) {
  Page page;
  page.Add({{"failed", Tone::kBad}, " \x1b[32mpassed\x1b[2J\nPROVEN"});
  EXPECT_THAT(page.Render({}), ElementsAre(R"(failed passed\x1b[2J PROVEN)"));
  EXPECT_THAT(page.Render({.colour = true}),
              ElementsAre("\x1b[1;31mfailed\x1b[0m passed\\x1b[2J PROVEN"));
}

TEST(Page, ColumnsLineUpWithWideCharacters) {
  Page page;
  page.AddTable({"run", "note"}, {{"größe", "a"}, {"日本語", "b"}, {"x", ""}});
  EXPECT_THAT(page.Render({}), ElementsAre("  run     note", "  größe   a", "  日本語  b", "  x"));
}

TEST(Page, LinesAreCutAndProseIsWrapped) {
  Page page;
  page.Add({"0123", "456789"});
  page.AddParagraph("one two three unbreakable");
  EXPECT_THAT(page.Render({.width = 8}),
              ElementsAre("0123456…", "one two", "three", "unbreakable"));
}

TEST(Csv, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(cli::CsvLine({"=1+1", " @SUM(A1)", "-2.5", "-2+3", "a,\"b\"", "x;=y", "\t+1\n"}),
            "'=1+1,' @SUM(A1),-2.5,'-2+3,\"a,\"\"b\"\"\",\"x;'=y\",' +1 \r\n");
}

}  // namespace
}  // namespace faultline::testing
