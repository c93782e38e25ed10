#include <string>

#include "absl/strings/escaping.h"
#include "common/crypto/aes_gcm.h"
#include "common/crypto/ed25519.h"
#include "common/crypto/hmac.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(HmacTest, AgreesWithRfc4231) {
  EXPECT_EQ(HmacSha256("Jefe", "what do ya want for nothing?"),
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

TEST(HmacTest, TakesAnEmptyKeyAndMessage) {
  EXPECT_EQ(HmacSha256({}, {}), "b613679a0814d9ec772f95d778c35fc5ff1697c493715653c6c712144292c5ad");
}

TEST(HmacTest, ComparesWholeStrings) {
  EXPECT_TRUE(ConstantTimeEquals("abc", "abc"));
  EXPECT_FALSE(ConstantTimeEquals("abc", "abd"));
  EXPECT_FALSE(ConstantTimeEquals("ab", "abc"));
  EXPECT_FALSE(ConstantTimeEquals("", "abc"));
}

// Test case 14 of the specification of GCM, in which key, nonce and plaintext are all zeros.
TEST(AesGcmTest, AgreesWithItsSpecification) {
  const std::string encrypted =
      std::string(12, '\0') +
      absl::HexStringToBytes("cea7403d4d606b6e074ec5d3baf39d18d0d1c8a799996bf0265b98b5d48ab919");
  EXPECT_EQ(AesGcmDecrypt(std::string(kAesKeyBytes, '\0'), "", encrypted), std::string(16, '\0'));
}

TEST(AesGcmTest, RejectsAnyModification) {
  const std::string key(kAesKeyBytes, 'k');
  for (const std::string plaintext : {"", "a secret"}) {
    const std::string encrypted = Must(AesGcmEncrypt(key, "here", plaintext));
    EXPECT_NE(Must(AesGcmEncrypt(key, "here", plaintext)), encrypted);
    EXPECT_EQ(AesGcmDecrypt(key, "here", encrypted), plaintext);
    EXPECT_EQ(AesGcmDecrypt(key, "there", encrypted), std::nullopt);
    EXPECT_EQ(AesGcmDecrypt(std::string(kAesKeyBytes, 'x'), "here", encrypted), std::nullopt);
    for (std::size_t i = 0; i < encrypted.size(); ++i) {
      std::string changed = encrypted;
      ++changed[i];
      EXPECT_EQ(AesGcmDecrypt(key, "here", changed), std::nullopt);
      EXPECT_EQ(AesGcmDecrypt(key, "here", encrypted.substr(0, i)), std::nullopt);
    }
  }
  EXPECT_FALSE(AesGcmEncrypt("short", "", "").ok());
}

// The second test vector of RFC 8032.
constexpr char kPrivateKey[] = "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb";
constexpr char kPublicKey[] = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";
constexpr char kSignature[] =
    "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
    "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00";

TEST(Ed25519Test, AgreesWithRfc8032) {
  EXPECT_EQ(Must(Ed25519PublicKey(kPrivateKey)), kPublicKey);
  EXPECT_EQ(Must(Ed25519Sign(kPrivateKey, "r")), kSignature);
  EXPECT_TRUE(Ed25519Verify(kPublicKey, "r", kSignature));
}

TEST(Ed25519Test, RefusesAnotherMessageOrKeyAndMalformedInput) {
  EXPECT_FALSE(Ed25519Verify(kPublicKey, "s", kSignature));
  EXPECT_FALSE(Ed25519Verify(Must(Ed25519PublicKey(std::string(64, '1'))), "r", kSignature));
  EXPECT_FALSE(Ed25519Verify("", "r", kSignature));
  EXPECT_FALSE(Ed25519Verify(kPublicKey, "r", "92a0"));
  EXPECT_FALSE(Ed25519Sign("short", "r").ok());
}

}  // namespace
}  // namespace faultline::testing
