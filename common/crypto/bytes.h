// Casts strings to the unsigned char pointers that OpenSSL takes.
#pragma once

#include <string>
#include <string_view>

namespace faultline {

inline const unsigned char* AsBytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

inline unsigned char* AsMutableBytes(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace faultline
