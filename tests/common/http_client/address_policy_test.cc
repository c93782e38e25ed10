// Nothing here opens a socket.
#include "common/http_client/address_policy.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

bool Allows(const AddressPolicy& policy, const char* address) {
  return policy.Allows(ParseIpAddress(address).value());
}

TEST(AddressPolicyTest, RefusesWhatIsNotPublic) {
  for (const char* address :
       {"0.0.0.0",     "10.1.2.3",        "100.64.0.1", "100.127.255.255", "127.0.0.1",
        "127.255.0.9", "169.254.169.254", "172.16.0.0", "172.31.255.255",  "192.0.0.170",
        "192.168.1.1", "198.19.0.1",      "224.0.0.1",  "255.255.255.255", "::",
        "::1",         "fe80::1",         "fec0::1",    "fd00:ec2::254",   "ff02::1",
        "2001:db8::1"}) {
    EXPECT_FALSE(Allows({}, address)) << address;
    EXPECT_TRUE(Allows(AddressPolicy::Unrestricted(), address)) << address;
  }
}

TEST(AddressPolicyTest, RefusesPrivateIpv4InsideIpv6) {
  for (const char* address :
       {"::ffff:127.0.0.1", "::ffff:a9fe:a9fe", "::10.0.0.1", "::ffff:0:10.0.0.1",
        "64:ff9b::10.0.0.1", "64:ff9b:1::10.0.0.1", "2002:7f00:1::", "2001:0:a00:1::1"}) {
    EXPECT_FALSE(Allows({}, address)) << address;
  }
}

TEST(AddressPolicyTest, AllowsPublicAddressesUpToTheEdgesOfTheRanges) {
  for (const char* address : {"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255",
                              "100.128.0.0", "172.15.255.255", "172.32.0.0", "223.255.255.255",
                              "2001:200::1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"}) {
    EXPECT_TRUE(Allows({}, address)) << address;
  }
}

TEST(AddressPolicyTest, AllowsTheRangesThatTheOperatorOpens) {
  const AddressPolicy policy = Must(AddressPolicy::PublicPlusRanges({"10.4.0.0/14", "::1"}));
  for (const char* address : {"10.4.0.0", "10.7.255.255", "::ffff:10.5.0.1", "::1", "11.0.0.1"}) {
    EXPECT_TRUE(Allows(policy, address)) << address;
  }
  for (const char* address : {"10.3.255.255", "10.8.0.0", "127.0.0.1", "::2"}) {
    EXPECT_FALSE(Allows(policy, address)) << address;
  }
}

TEST(AddressPolicyTest, NamesAMalformedRange) {
  for (const char* range :
       {"", "intranet", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/-1", "10/8", "::/129", "::/1/2"}) {
    EXPECT_TRUE(IsBadInput(AddressPolicy::PublicPlusRanges({range}).status(), range));
  }
}

}  // namespace
}  // namespace faultline::testing
