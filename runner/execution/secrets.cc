#include "runner/execution/secrets.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include "absl/strings/escaping.h"
#include "common/text.h"
#include "common/url/url.h"

namespace faultline::runner {
namespace {

constexpr std::string_view kMasked = "[secret]";
constexpr std::size_t kChunkBytes = 256 << 10;

}  // namespace

absl::Status Secrets::Add(std::string_view value) {
  const std::size_t known = values_.size();
  for (const std::string_view line : Lines(value)) {
    const std::string login(UserInfoOf(line).value_or(""));
    // Tools also print a URL's password alone, and send its login in Base64.
    const std::string password = login.substr(login.find(':') + 1);
    for (const std::string& form : {std::string(Trim(line)), password, absl::Base64Escape(login)}) {
      // A line that starts with dashes is a PEM header or footer, which is not secret.
      if (form.size() >= kMinSecretBytes && !form.starts_with("-----")) values_.push_back(form);
    }
  }
  if (values_.size() == known) {
    return BadInput("it is shorter than {} bytes, so it could not be kept out of logs",
                    kMinSecretBytes);
  }
  std::ranges::sort(values_, std::greater(), &std::string::size);
  return absl::OkStatus();
}

bool Secrets::OccurIn(std::string_view text) const {
  return std::ranges::any_of(
      values_, [text](const std::string& secret_value) { return Contains(text, secret_value); });
}

absl::StatusOr<bool> Secrets::OccurInFile(const fs::path& path) const {
  std::ifstream file(path, std::ios::binary);
  std::string window;
  while (file) {
    window.erase(0, window.size() - std::min(window.size(), longest()));
    const std::size_t overlap = window.size();
    window.resize(overlap + kChunkBytes);
    file.read(&window[overlap], kChunkBytes);
    window.resize(overlap + file.gcount());
    if (OccurIn(window)) return true;
  }
  if (!file.eof()) return Fault("cannot search {} for credentials", path.string());
  return false;
}

absl::StatusOr<std::optional<fs::path>> Secrets::FindIn(const fs::path& folder) const {
  if (values_.empty()) return std::nullopt;
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    fs::path path = it->path().lexically_relative(folder);
    std::error_code ignored;
    bool found = OccurIn(path.native()) || OccurIn(fs::read_symlink(*it, ignored).native());
    if (!found && fs::is_regular_file(it->symlink_status(ignored))) {
      ASSIGN_OR_RETURN(found, OccurInFile(*it));
    }
    if (found) return path;
  }
  if (error) return SystemError("search a layer for credentials", error.value());
  return std::nullopt;
}

std::string Secrets::Masked(std::string_view text) const {
  Mask mask(*this);
  const std::string masked_start = mask.Add(text);
  return masked_start + mask.Finish();
}

std::string Secrets::Mask::Add(std::string_view piece) {
  if (secrets_.values_.empty()) return std::string(piece);
  pending_ += piece;
  return TakeAllBut(secrets_.longest());
}

std::string Secrets::Mask::TakeAllBut(std::size_t kept) {
  std::string safe;
  std::string_view rest = pending_;
  while (rest.size() > kept) {
    const auto secret_value = std::ranges::find_if(
        secrets_.values_, [rest](const std::string& secret) { return rest.starts_with(secret); });
    const bool found = secret_value != secrets_.values_.end();
    safe += found ? kMasked : rest.substr(0, 1);
    rest.remove_prefix(found ? secret_value->size() : 1);
  }
  pending_.erase(0, pending_.size() - rest.size());
  return safe;
}

}  // namespace faultline::runner
