#include "runner/source/tool_settings.h"

#include <google/protobuf/struct.pb.h>
#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/messages.h"
#include "common/one_of.h"
#include "common/text.h"
#include "runner/syntax/syntax_tree.h"

namespace faultline::runner {
namespace {

std::string_view BaseName(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view WithoutBom(std::string_view text) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

// The table at a path of keys, which is made if it is not there. Null if something else is.
toml::table* TableAt(toml::table& root, const std::vector<std::string_view>& keys) {
  toml::table* table = &root;
  for (const std::string_view key : keys) {
    table = table->emplace<toml::table>(key).first->second.as_table();
    if (table == nullptr) break;
  }
  return table;
}

std::optional<std::string> GraftPyproject(std::string_view rest_from,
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

std::string GraftIni(std::string_view rest_from, std::string_view settings_from) {
  const IniParts present = SplitIni(rest_from);
  const std::string wanted = SplitIni(settings_from).settings;
  return Trim(present.settings) == Trim(wanted) ? std::string(rest_from) : present.rest + wanted;
}

struct Member {
  std::string name;
  // As they are written.
  std::string key;
  std::string value;

  bool operator==(const Member&) const = default;
};

using Members = std::vector<Member>;

// Protobuf would lose their order, which matters in `exports`.
std::optional<Members> MembersOf(std::string_view json) {
  if (Trim(json).empty()) return Members();
  const std::string expression = fmt::format("({})", WithoutBom(json));
  const std::optional<SyntaxTree> tree = SyntaxTree::Parse(Language::kJavaScript, expression);
  if (!tree || tree->root().broken) return std::nullopt;
  const Node& object = tree->root().Part(0).Part(0).Part(0);
  if (object.type != "object") return std::nullopt;

  Members members;
  for (const Node* pair : object.Parts()) {
    const std::string_view key = pair->Field("key").text;
    google::protobuf::Value name;
    if (!FromJson(key, name).ok()) return std::nullopt;
    members.push_back(
        {name.string_value(), std::string(key), std::string(pair->Field("value").text)});
  }
  return members;
}

std::string ToObject(const Members& members) {
  const auto write = [](std::string* out, const Member& member) {
    *out += member.key + ": " + member.value;
  };
  return fmt::format("{{\n  {}\n}}\n", absl::StrJoin(members, ",\n  ", write));
}

// Of members with one name, the last counts.
std::string ValueOf(const Members& members, std::string_view name) {
  const auto found = std::ranges::find(members.rbegin(), members.rend(), name, &Member::name);
  return found == members.rend() ? "" : found->value;
}

// Replaces the chosen members by those of `from`, and says whether that changed anything.
template <typename Predicate>
bool Take(const Members& from, Predicate chosen, Members& members) {
  Members wanted;
  Members present;
  std::ranges::copy_if(from, std::back_inserter(wanted), chosen);
  std::ranges::copy_if(members, std::back_inserter(present), chosen);
  if (wanted == present) return false;
  std::erase_if(members, chosen);
  members.insert(members.end(), wanted.begin(), wanted.end());
  return true;
}

std::optional<std::string> GraftPackage(std::string_view rest_from,
                                        std::string_view settings_from) {
  std::optional<Members> package = MembersOf(rest_from);
  const std::optional<Members> wanted = MembersOf(settings_from);
  if (!package || !wanted) return std::nullopt;
  std::optional<Members> scripts = MembersOf(ValueOf(*package, "scripts"));
  const std::optional<Members> wanted_scripts = MembersOf(ValueOf(*wanted, "scripts"));
  if (!scripts || !wanted_scripts) return std::nullopt;

  const auto runs_tests = [&](const Member& script) {
    static const RE2 kName("test|spec|e2e|unit", RE2::Latin1);
    static const RE2 kTool(R"(\b(jest|mocha|vitest|playwright|ava)\b|--test\b)", RE2::Latin1);
    return RE2::PartialMatch(script.name, kName) ||
           RE2::PartialMatch(ValueOf(*wanted_scripts, script.name), kTool);
  };
  const auto sets_up_a_tool = [](const Member& member) {
    return IsOneOf(member.name, {"jest", "mocha", "ava"});
  };
  const bool scripts_changed = Take(*wanted_scripts, runs_tests, *scripts);
  if (scripts_changed) {
    std::erase_if(*package, [](const Member& member) { return member.name == "scripts"; });
    package->push_back({"scripts", R"("scripts")", ToObject(*scripts)});
  }
  const bool tools_changed = Take(*wanted, sets_up_a_tool, *package);
  return scripts_changed || tools_changed ? ToObject(*package) : std::string(rest_from);
}

}  // namespace

bool MayHoldToolSettings(std::string_view path) {
  return IsOneOf(BaseName(path), {"pyproject.toml", "setup.cfg", "package.json"});
}

std::string GraftToolSettings(std::string_view path, std::string_view rest_from,
                              std::string_view settings_from) {
  if (BaseName(path) == "setup.cfg") return GraftIni(rest_from, settings_from);
  const auto graft = BaseName(path) == "package.json" ? GraftPackage : GraftPyproject;
  return graft(rest_from, settings_from).value_or(std::string(settings_from));
}

}  // namespace faultline::runner
