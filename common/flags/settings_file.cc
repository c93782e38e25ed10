#include "common/flags/settings_file.h"

#include <toml++/toml.h>

#include <algorithm>

#include "common/encoding.h"
#include "common/limits.h"

namespace faultline {
namespace {

absl::Status AddValues(const toml::node& node, Setting& setting) {
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) RETURN_IF_ERROR(AddValues(element, setting));
  } else if (const auto* text = node.as_string()) {
    setting.values.push_back(text->get());
  } else if (const auto* number = node.as_integer()) {
    setting.values.push_back(std::to_string(number->get()));
  } else if (const auto* boolean = node.as_boolean()) {
    setting.values.emplace_back(boolean->get() ? "true" : "false");
  } else {
    return BadInput("{}: a setting is a string, a whole number, true, false or an array",
                    setting.location);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::map<std::string, Setting>> ReadSettingsFile(const fs::path& file) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, kMebibyte));
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  RETURN_IF_ERROR(WithContext(text.status(), file.string()));
  toml::table table;
  try {
    table = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    return BadInput("{}:{}: {}", file.string(), error.source().begin.line, error.description());
  }

  std::map<std::string, Setting> settings;
  for (const auto& [key, node] : table) {
    std::string name(key.str());
    std::ranges::replace(name, '_', '-');
    Setting& setting = settings[name];
    setting.location = fmt::format("{}:{}", file.string(), key.source().begin.line);
    RETURN_IF_ERROR(AddValues(node, setting));
  }
  return settings;
}

}  // namespace faultline
