#include "runner/ecosystems/python/tool_settings.h"

#include <re2/re2.h>
#include <toml++/toml.h>
#include <sstream>
#include <vector>
#include "common/text.h"
#include "runner/syntax/byte_order_mark.h"

namespace faultline::runner::python {
namespace {

// Returns the table at a path of keys, creating it if needed. Returns null if a key is not a table.
toml::table* TableAt(toml::table& root, const std::vector<std::string_view>& keys) {
  toml::table* table = &root;
  for (const std::string_view key : keys) {
    table = table->emplace<toml::table>(key).first->second.as_table();
    if (table == nullptr) break;
  }
  return table;
}

// The lines of an INI file, divided into pytest's sections and all others.
struct IniParts {
  std::string settings;
  std::string rest;
};

IniParts SplitIni(std::string_view content) {
  static const RE2 kPytestSection(R"(\[\s*(tool:)?pytest\s*\].*)", RE2::Latin1);
  IniParts parts;
  bool in_settings = false;
  for (const std::string_view line : Lines(WithoutBom(content))) {
    if (line.starts_with('[')) in_settings = RE2::FullMatch(line, kPytestSection);
    (in_settings ? parts.settings : parts.rest).append(line).push_back('\n');
  }
  return parts;
}

}  // namespace

std::optional<std::string> ReplacePyprojectSettings(std::string_view rest_from,
                                                    std::string_view settings_from) {
  toml::table rest;
  toml::table settings;
  try {
    rest = toml::parse(rest_from);
    settings = toml::parse(settings_from);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }

  bool changed = false;
  // The `pytest11` entry points are the plugins that pytest loads automatically.
  for (const std::string_view path : {"tool.pytest", "project.entry-points.pytest11"}) {
    const toml::table* present = rest.at_path(path).as_table();
    const toml::table* wanted = settings.at_path(path).as_table();
    if (present == wanted || (present != nullptr && wanted != nullptr && *present == *wanted)) {
      continue;
    }
    const std::size_t dot = path.rfind('.');
    toml::table* parent = TableAt(rest, Split(path.substr(0, dot), '.'));
    if (parent == nullptr) return std::nullopt;
    parent->erase(path.substr(dot + 1));
    if (wanted != nullptr) parent->insert(path.substr(dot + 1), *wanted);
    changed = true;
  }
  if (!changed) return std::string(rest_from);
  std::ostringstream text;
  text << rest << '\n';
  return text.str();
}

std::optional<std::string> ReplaceSetupCfgSettings(std::string_view rest_from,
                                                   std::string_view settings_from) {
  const IniParts present = SplitIni(rest_from);
  const std::string wanted = SplitIni(settings_from).settings;
  return Trim(present.settings) == Trim(wanted) ? std::string(rest_from) : present.rest + wanted;
}

}  // namespace faultline::runner::python
