#include "common/http_client/address_policy.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/numbers.h"
#include "common/text.h"

namespace faultline {
namespace {

constexpr int kAddressBits = 128;
constexpr int kIpv4Bits = 32;
constexpr std::size_t kIpv4Offset = 12;
constexpr IpAddress kMappedIpv4 = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

// The ranges that are not public, from IANA's registries of special-purpose addresses.
constexpr std::array kSpecialRanges = {
    "0.0.0.0/8",        // This host
    "10.0.0.0/8",       // Private
    "100.64.0.0/10",    // Carrier-grade NAT
    "127.0.0.0/8",      // Loopback
    "168.63.129.16",    // Azure's host endpoint, which IANA does not list
    "169.254.0.0/16",   // Link-local, with the clouds' metadata services
    "172.16.0.0/12",    // Private
    "192.0.0.0/24",     // Protocol assignments
    "192.0.2.0/24",     // Documentation
    "192.88.99.0/24",   // 6to4 relays
    "192.168.0.0/16",   // Private
    "198.18.0.0/15",    // Benchmarking
    "198.51.100.0/24",  // Documentation
    "203.0.113.0/24",   // Documentation
    "224.0.0.0/3",      // Multicast, reserved and broadcast
    "2001::/23",        // Protocol assignments, with Teredo
    "2001:db8::/32",    // Documentation
    "2002::/16",        // 6to4
    "3fff::/20",        // Documentation
};

bool IsIn(const IpAddress& address, std::string_view range) {
  return IpRange::Parse(range).value().Contains(address);
}

// Returns the IPv4 address to which a NAT64 gateway would forward `address`, or else `address`.
IpAddress BehindNat64(const IpAddress& address) {
  if (!IsIn(address, "64:ff9b::/96")) return address;
  IpAddress ipv4 = kMappedIpv4;
  std::copy(address.begin() + kIpv4Offset, address.end(), ipv4.begin() + kIpv4Offset);
  return ipv4;
}

bool IsPublic(const IpAddress& address) {
  // Every public IPv6 address is in 2000::/3.
  if (!IsIn(address, "0.0.0.0/0") && !IsIn(address, "2000::/3")) return false;
  return std::ranges::none_of(kSpecialRanges,
                              [&address](const char* range) { return IsIn(address, range); });
}

}  // namespace

std::optional<IpAddress> ParseIpAddress(std::string_view text) {
  const std::string terminated(text);
  IpAddress address = kMappedIpv4;
  if (inet_pton(AF_INET, terminated.c_str(), &address[kIpv4Offset]) == 1) return address;
  if (inet_pton(AF_INET6, terminated.c_str(), address.data()) == 1) return address;
  return std::nullopt;
}

absl::StatusOr<IpRange> IpRange::Parse(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, '/');
  const std::optional<IpAddress> first = ParseIpAddress(parts.front());
  const int max_bits = faultline::Contains(parts.front(), ":") ? kAddressBits : kIpv4Bits;
  int bits = max_bits;
  const bool has_length =
      parts.size() == 1 || (parts.size() == 2 && absl::SimpleAtoi(std::string(parts[1]), &bits));
  if (!first || !has_length || bits < 0 || bits > max_bits) {
    return BadInput("'{}' is not an address or a range such as 10.0.0.0/8", PrintableLine(text));
  }
  return IpRange{*first, kAddressBits - max_bits + bits};
}

bool IpRange::Contains(const IpAddress& address) const {
  for (int bit = 0; bit < prefix_bits; ++bit) {
    const int differing = first.at(bit / 8) ^ address.at(bit / 8);
    if ((differing & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

absl::StatusOr<AddressPolicy> AddressPolicy::PublicPlusRanges(
    const std::vector<std::string>& ranges) {
  AddressPolicy policy;
  for (const std::string& text : ranges) {
    ASSIGN_OR_RETURN(const IpRange range, IpRange::Parse(text));
    policy.allowed_ranges_.push_back(range);
  }
  return policy;
}

AddressPolicy AddressPolicy::Unrestricted() {
  AddressPolicy policy;
  policy.unrestricted_ = true;
  return policy;
}

bool AddressPolicy::Allows(const IpAddress& address) const {
  const IpAddress reached = BehindNat64(address);
  const auto contains = [&reached](const IpRange& range) { return range.Contains(reached); };
  return unrestricted_ || IsPublic(reached) || std::ranges::any_of(allowed_ranges_, contains);
}

}  // namespace faultline
