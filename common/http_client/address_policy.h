// Restricts the IP addresses that an HTTP request may connect to, so that a tenant's URL cannot
// reach the operator's private network.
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

// Parses an IPv4 or IPv6 address in standard notation. Returns nullopt for anything else.
std::optional<IpAddress> ParseIpAddress(std::string_view text);

// A block of addresses in CIDR notation.
struct IpRange {
  IpAddress first;
  int prefix_bits;

  // Parses "10.0.0.0/8", "fd00::/8" or a single address.
  static absl::StatusOr<IpRange> Parse(std::string_view text);
  bool Contains(const IpAddress& address) const;
};

// The set of addresses that a request may connect to.
class AddressPolicy {
 public:
  // Allows only public internet addresses. Use it for a URL that a tenant chose.
  AddressPolicy() = default;

  // Allows public addresses and the given CIDR ranges.
  static absl::StatusOr<AddressPolicy> PublicPlusRanges(const std::vector<std::string>& ranges);

  // Allows every address. Use it for a URL that the operator chose. Only this policy uses a proxy
  // from the environment, because a proxy hides the destination address.
  static AddressPolicy Unrestricted();

  bool unrestricted() const { return unrestricted_; }
  bool Allows(const IpAddress& address) const;

 private:
  bool unrestricted_ = false;
  std::vector<IpRange> allowed_ranges_;
};

}  // namespace faultline
