#include "common/overload.h"

#include <gtest/gtest.h>

#include "common/status.h"

namespace faultline {
namespace {

TEST(Overload, DependsOnThePayloadAndNotOnTheMessage) {
  const absl::Status overloaded = Overloaded("too many calls");
  EXPECT_TRUE(IsOverloaded(WithContext(overloaded, "upload")));
  EXPECT_FALSE(IsOverloaded(absl::ResourceExhaustedError(overloaded.message())));
}

// HTTP clients, and gRPC clients of earlier releases, compare the message.
TEST(Overload, KeepsTheDocumentedMessage) {
  EXPECT_EQ(Overloaded("too many calls"),
            MarkOverloaded(absl::ResourceExhaustedError("too many calls; slow down")));
}

}  // namespace
}  // namespace faultline
