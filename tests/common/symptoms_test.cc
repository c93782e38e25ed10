#include "common/symptoms.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(Symptoms, WithoutWordsTheyReadTheSameAndQuoteNothing) {
  for (const char* text : {
           "type: 'AssertionError' message: 'assert secret == 0' excerpt: '> 3 | secret()'",
           "type: 'AttributeError' message: 'secret'",
           "type: 'AttributeError' message: 'no secret' excerpt: '> 3 | raise AttributeError(x)'",
           "type: 'TypeError' message: 'unexpected argument secret' missing_name: 'secret'",
           "message: 'exit code 1' excerpt: 'ImportError: secret'",
           "message: 'No such file or directory: secret'",
       }) {
    SCOPED_TRACE(text);
    const auto symptom = Parse<v1::Symptom>(text);
    const v1::Symptom bare = WithoutWords(symptom);
    EXPECT_THAT(bare.DebugString(), Not(HasSubstr("secret")));
    EXPECT_EQ(bare.type(), symptom.type());
    EXPECT_EQ(IsRefusal(bare), IsRefusal(symptom));
    EXPECT_EQ(PrintedALoadError(bare), PrintedALoadError(symptom));
    EXPECT_EQ(TellsOfAMissingFile(bare), TellsOfAMissingFile(symptom));
    EXPECT_TRUE(IsSameName(MissingName(bare), MissingName(symptom)));
    EXPECT_FALSE(IsSameName(MissingName(bare), "other"));
  }
}

}  // namespace
}  // namespace faultline::testing
