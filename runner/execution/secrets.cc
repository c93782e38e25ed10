#include "runner/execution/secrets.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include "absl/strings/escaping.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

constexpr std::string_view kMasked = "[secret]";
constexpr std::size_t kPieceBytes = 256 << 10;

// `user:password` or a lone token, if the text is an address that has one.
std::string_view LoginOf(std::string_view address) {
  const std::size_t scheme = address.find("://");
  if (scheme == std::string_view::npos) return "";
  address.remove_prefix(scheme + 3);
  const std::size_t at = address.substr(0, address.find('/')).rfind('@');
  return at == std::string_view::npos ? "" : address.substr(0, at);
}

}  // namespace

absl::Status Secrets::Add(std::string_view value) {
  const std::size_t known = needles_.size();
  for (const std::string_view line : Lines(value)) {
    const std::string login(LoginOf(line));
    // Tools take an address apart, and send its login in Base64.
    const std::string password = login.substr(login.find(':') + 1);
    for (const std::string& form : {std::string(Trim(line)), password, absl::Base64Escape(login)}) {
      if (form.size() >= kMinSecretBytes && !form.starts_with("-----")) needles_.push_back(form);
    }
  }
  if (needles_.size() == known) {
    return BadInput("it is shorter than {} bytes, so it could not be kept out of logs",
                    kMinSecretBytes);
  }
  std::ranges::sort(needles_, std::greater(), &std::string::size);
  return absl::OkStatus();
}

bool Secrets::AreIn(std::string_view text) const {
  return std::ranges::any_of(needles_,
                             [text](const std::string& needle) { return Contains(text, needle); });
}

absl::StatusOr<bool> Secrets::AreInFile(const fs::path& path) const {
  std::ifstream file(path, std::ios::binary);
  std::string window;
  while (file) {
    window.erase(0, window.size() - std::min(window.size(), longest()));
    const std::size_t overlap = window.size();
    window.resize(overlap + kPieceBytes);
    file.read(&window[overlap], kPieceBytes);
    window.resize(overlap + file.gcount());
    if (AreIn(window)) return true;
  }
  if (!file.eof()) return Fault("cannot search {} for credentials", path.string());
  return false;
}

absl::StatusOr<std::optional<fs::path>> Secrets::FindIn(const fs::path& folder) const {
  if (needles_.empty()) return std::nullopt;
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    fs::path path = it->path().lexically_relative(folder);
    std::error_code ignored;
    bool found = AreIn(path.native()) || AreIn(fs::read_symlink(*it, ignored).native());
    if (!found && fs::is_regular_file(it->symlink_status(ignored))) {
      ASSIGN_OR_RETURN(found, AreInFile(*it));
    }
    if (found) return path;
  }
  if (error) return SystemError("search a layer for credentials", error.value());
  return std::nullopt;
}

std::string Secrets::Masked(std::string_view text) const {
  Mask mask(*this);
  const std::string most = mask.Add(text);
  return most + mask.Finish();
}

std::string Secrets::Mask::Add(std::string_view piece) {
  if (secrets_.needles_.empty()) return std::string(piece);
  pending_ += piece;
  return TakeAllBut(secrets_.longest());
}

std::string Secrets::Mask::TakeAllBut(std::size_t kept) {
  std::string safe;
  std::string_view rest = pending_;
  while (rest.size() > kept) {
    const auto needle = std::ranges::find_if(
        secrets_.needles_, [rest](const std::string& secret) { return rest.starts_with(secret); });
    const bool found = needle != secrets_.needles_.end();
    safe += found ? kMasked : rest.substr(0, 1);
    rest.remove_prefix(found ? needle->size() : 1);
  }
  pending_.erase(0, pending_.size() - rest.size());
  return safe;
}

}  // namespace faultline::runner
