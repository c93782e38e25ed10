#include "common/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "absl/cleanup/cleanup.h"
#include "common/status.h"

namespace faultline {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Guesses the encoding. Without a byte order mark, a zero byte in the first character means UTF-16.
const char* EncodingOf(std::string_view bytes) {
  if (bytes.size() < 2) return "UTF-8";
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return "UTF-16BE";
  return "UTF-8";
}

std::ptrdiff_t LineNumberAtEnd(std::string_view text) {
  return std::ranges::count(text, '\n') + 1;
}

}  // namespace

absl::StatusOr<std::string> DecodeText(std::string_view bytes) {
  const char* const encoding = EncodingOf(bytes);
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return SystemError(fmt::format("convert from {}", encoding));
  }
  const absl::Cleanup close = [converter] { iconv_close(converter); };

  // Two bytes of UTF-16 convert to at most three bytes of UTF-8.
  std::string text(bytes.size() * 3 / 2, '\0');
  char* input = const_cast<char*>(bytes.data());
  char* output = text.data();
  std::size_t unread = bytes.size();
  std::size_t space_left = text.size();
  if (unread > 0) iconv(converter, &input, &unread, &output, &space_left);
  text.resize(text.size() - space_left);

  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    return BadInput("line {} holds a zero byte, so this is not text; save the file as UTF-8",
                    LineNumberAtEnd(std::string_view(text).substr(0, zero)));
  }
  if (unread > 0) {
    return BadInput("line {} is not valid {}; save the file as UTF-8", LineNumberAtEnd(text),
                    encoding);
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

}  // namespace faultline
