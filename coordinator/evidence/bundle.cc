#include "coordinator/evidence/bundle.h"

#include <google/protobuf/util/json_util.h>

#include <iterator>

#include "common/crypto/ed25519.h"
#include "common/field_ranges.h"
#include "common/limits.h"
#include "common/messages.h"

namespace faultline::coordinator {
namespace {

constexpr std::size_t kMaxHeaderBytes = std::size_t{64} << 10;
// Enough for the largest task and result, even if JSON escapes every byte.
constexpr std::size_t kMaxLineBytes = 64 * kMebibyte;

std::string SignedText(const std::string& sha256) {
  return "faultline evidence " + sha256;
}

absl::StatusOr<std::string> EncodeLine(const v1::EvidenceItem& item) {
  ASSIGN_OR_RETURN(const std::string line, WriteJson(item));
  return line + "\n";
}

// Reads at most `limit` bytes. The result includes the line feed, if one was reached.
std::string ReadLine(std::istream& input, std::size_t limit) {
  std::string line;
  for (std::istreambuf_iterator<char> next(input), end;
       !line.ends_with('\n') && line.size() < limit && next != end; ++next) {
    line.push_back(*next);
  }
  return line;
}

absl::Status TamperError(std::string_view why) {
  return absl::DataLossError(std::string(why));
}

absl::StatusOr<v1::EvidenceItem> ParseHeader(const std::string& line) {
  v1::EvidenceItem item;
  if (!FromJson(line, item).ok() || item.header().format_version() == 0) {
    return BadInput("the file is not an evidence bundle");
  }
  if (item.header().format_version() > kEvidenceVersion) {
    return BadInput("the bundle has format {}, and this version reads up to {}; upgrade Faultline",
                    item.header().format_version(), kEvidenceVersion);
  }
  return item;
}

absl::Status CheckSeal(const v1::EvidenceItem::Seal& seal, const std::string& sha256,
                       const std::string& public_key) {
  if (seal.sha256() != sha256) return TamperError("The bundle was changed after it was signed.");
  if (Ed25519Verify(public_key, SignedText(sha256), seal.signature())) return absl::OkStatus();
  return TamperError("The signature was not made for this bundle with the key that it names.");
}

}  // namespace

absl::Status BundleWriter::Add(const v1::EvidenceItem& item) {
  ASSIGN_OR_RETURN(const std::string line, EncodeLine(item));
  digest_.Add(line);
  buffer_ += line;
  while (buffer_.size() >= kMebibyte) {
    RETURN_IF_ERROR(sink_(std::string_view(buffer_).substr(0, kMebibyte)));
    buffer_.erase(0, kMebibyte);
  }
  return absl::OkStatus();
}

absl::Status BundleWriter::Seal(std::string_view private_key) {
  v1::EvidenceItem item;
  v1::EvidenceItem::Seal& seal = *item.mutable_seal();
  ASSIGN_OR_RETURN(*seal.mutable_sha256(), digest_.Finish());
  ASSIGN_OR_RETURN(*seal.mutable_signature(), Ed25519Sign(private_key, SignedText(seal.sha256())));
  ASSIGN_OR_RETURN(const std::string line, EncodeLine(item));
  RETURN_IF_ERROR(sink_(buffer_));
  return sink_(line);
}

absl::Status ReadBundle(std::istream& input, const ItemVisitor& visit) {
  std::string line = ReadLine(input, kMaxHeaderBytes);
  ASSIGN_OR_RETURN(v1::EvidenceItem item, ParseHeader(line));
  const std::string public_key = item.header().public_key();

  Sha256Stream digest;
  for (std::size_t number = 2; !item.has_seal(); ++number) {
    digest.Add(line);
    RETURN_IF_ERROR(visit(item));
    line = ReadLine(input, kMaxLineBytes);
    if (!line.ends_with('\n') && line.size() < kMaxLineBytes) {
      return TamperError("The bundle is cut short: it ends before its signature.");
    }
    item.Clear();
    if (!FromJson(line, item).ok() || item.has_header()) {
      return TamperError(fmt::format("Line {} of the bundle is damaged.", number));
    }
  }

  // The signature cannot cover its own line, so that line must contain only the seal and be the
  // last.
  ASSIGN_OR_RETURN(const std::string sha256, digest.Finish());
  RETURN_IF_ERROR(CheckSeal(item.seal(), sha256, public_key));
  ASSIGN_OR_RETURN(const std::string seal_line, EncodeLine(item));
  if (line == seal_line && ReadLine(input, 1).empty()) return absl::OkStatus();
  return TamperError("Something was added to the bundle after it was signed.");
}

}  // namespace faultline::coordinator
