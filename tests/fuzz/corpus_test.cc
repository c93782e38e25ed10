// Replays the fuzzers' corpus. Each file's name starts with the result that its target must return.

#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

namespace faultline::fuzz {

void PrintTo(const Target& target, std::ostream* out) {
  *out << target.name;
}

namespace {

using testing::Must;

class Corpus : public ::testing::TestWithParam<Target> {
 protected:
  std::vector<fs::path> files_ =
      Must(ListFolder(testing::SourceFolder() / "tests/fuzz/corpus" / GetParam().name));
};

TEST_P(Corpus, EachFileIsReadAsItsNameSays) {
  ASSERT_THAT(files_, testing::Not(testing::IsEmpty()));
  for (const fs::path& file : files_) {
    const std::string name = file.filename();
    EXPECT_EQ(GetParam().read(Must(ReadFile(file))), name.substr(0, name.find('-'))) << file;
  }
}

TEST_P(Corpus, ATruncatedFileViolatesNoInvariant) {
  constexpr std::size_t kCuts = 8;
  for (const fs::path& file : files_) {
    const std::string content = Must(ReadFile(file));
    for (std::size_t cut = 0; cut < kCuts; ++cut) {
      EXPECT_NO_THROW(GetParam().read(content.substr(0, content.size() * cut / kCuts))) << file;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus, ::testing::ValuesIn(Targets()));

}  // namespace
}  // namespace faultline::fuzz
