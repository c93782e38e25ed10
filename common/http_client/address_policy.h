// Which addresses a request may connect to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/status.h"

namespace faultline {

// An IPv6 address. IPv4 addresses are held in their mapped form, ::ffff:a.b.c.d.
using IpAddress = std::array<uint8_t, 16>;

// Reads the standard spellings only, and looks up no name.
std::optional<IpAddress> ParseIpAddress(std::string_view text);

struct IpRange {
  IpAddress first;
  int prefix_bits;

  // "10.0.0.0/8", "fd00::/8", or one address.
  static absl::StatusOr<IpRange> Parse(std::string_view text);
  bool Contains(const IpAddress& address) const;
};

class AddressPolicy {
 public:
  // For a URL that a tenant chose: addresses on the public internet, and no others.
  AddressPolicy() = default;

  // The same, and the ranges that the operator has opened.
  static absl::StatusOr<AddressPolicy> PublicPlusRanges(const std::vector<std::string>& ranges);

  // For a URL that this program's own operator chose. Only this policy uses a proxy from the
  // environment, since a proxy hides the address that is really reached.
  static AddressPolicy Unrestricted();

  bool unrestricted() const { return unrestricted_; }
  bool Allows(const IpAddress& address) const;

 private:
  bool unrestricted_ = false;
  std::vector<IpRange> opened_;
};

}  // namespace faultline
