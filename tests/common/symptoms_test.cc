#include "common/symptoms.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(Symptoms, RedactionKeepsTypedFieldsAndDropsText) {
  const v1::Symptom bare = RedactSymptom(Parse<v1::Symptom>(R"(
      type: 'TypeError' message: 'unexpected argument secret' excerpt: '> 3 | secret()'
      missing_name: 'secret' missing: MISSING_PARAMETER origin: ORIGIN_TEST)"));
  EXPECT_THAT(bare.DebugString(), Not(HasSubstr("secret")));
  EXPECT_EQ(bare.type(), "TypeError");
  EXPECT_EQ(bare.missing(), v1::Symptom::MISSING_PARAMETER);
  EXPECT_EQ(bare.origin(), v1::Symptom::ORIGIN_TEST);
  EXPECT_TRUE(IsSameName(bare.missing_name(), "secret"));
  EXPECT_FALSE(IsSameName(bare.missing_name(), "other"));
}

TEST(Symptoms, NamesIgnoreLeadingAndTrailingPunctuation) {
  for (const char* name : {"open?", "open!", "open=", "$open"}) {
    EXPECT_TRUE(IsSameName(name, "open")) << name;
  }
  EXPECT_FALSE(IsSameName("_open", "open"));
}

}  // namespace
}  // namespace faultline::testing
