// The bytes of an evidence bundle: a line of JSON for each item, and a seal over all of them.
// Neither writing nor reading holds more than one item at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <string_view>

#include "common/crypto/digest.h"
#include "faultline/v1/evidence_service.pb.h"

namespace faultline::coordinator {

inline constexpr uint32_t kEvidenceVersion = 1;

using ItemVisitor = std::function<absl::Status(const v1::EvidenceItem&)>;

class BundleWriter {
 public:
  // Takes the bundle in pieces of at most a mebibyte.
  using Sink = std::function<absl::Status(std::string_view)>;

  explicit BundleWriter(Sink sink) : sink_(std::move(sink)) {}

  absl::Status Add(const v1::EvidenceItem& item);
  absl::Status Seal(std::string_view private_key);

 private:
  Sink sink_;
  Sha256Stream digest_;
  std::string unsent_;
};

// Passes on each item but the seal, the header first. They can be believed only if this returns ok.
//   InvalidArgument  it is no bundle, or one of a later version
//   DataLoss         it is not as it was signed, by the key in its header
absl::Status ReadBundle(std::istream& input, const ItemVisitor& take);

}  // namespace faultline::coordinator
