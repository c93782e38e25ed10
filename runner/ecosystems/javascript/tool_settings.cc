#include "runner/ecosystems/javascript/tool_settings.h"

#include <google/protobuf/struct.pb.h>
#include <re2/re2.h>
#include <algorithm>
#include <iterator>
#include <vector>
#include "absl/strings/str_join.h"
#include "common/messages.h"
#include "common/one_of.h"
#include "common/text.h"
#include "runner/ecosystems/javascript/syntax.h"
#include "runner/syntax/byte_order_mark.h"

namespace faultline::runner::javascript {
namespace {

// One member of a JSON object.
struct JsonMember {
  std::string name;
  // The key and the value as source text.
  std::string key;
  std::string value;

  bool operator==(const JsonMember&) const = default;
};

using JsonMembers = std::vector<JsonMember>;

// Parses a JSON object's members in order. Protobuf's JSON parser would lose the order, which
// matters in the `exports` field of package.json.
std::optional<JsonMembers> JsonMembersOf(std::string_view json) {
  if (Trim(json).empty()) return JsonMembers();
  const std::string expression = fmt::format("({})", WithoutBom(json));
  const std::optional<SyntaxTree> tree = SyntaxTree::Parse(JavaScript().grammar, expression);
  if (!tree || tree->root().broken) return std::nullopt;
  const Node& object = tree->root().Part(0).Part(0).Part(0);
  if (object.type != "object") return std::nullopt;

  JsonMembers members;
  for (const Node* pair : object.Parts()) {
    const std::string_view key = pair->Field("key").text;
    google::protobuf::Value name;
    if (!FromJson(key, name).ok()) return std::nullopt;
    members.push_back(
        {name.string_value(), std::string(key), std::string(pair->Field("value").text)});
  }
  return members;
}

std::string ToObject(const JsonMembers& members) {
  const auto write = [](std::string* out, const JsonMember& member) {
    *out += member.key + ": " + member.value;
  };
  return fmt::format("{{\n  {}\n}}\n", absl::StrJoin(members, ",\n  ", write));
}

// If several members have the name, returns the value of the last.
std::string ValueOf(const JsonMembers& members, std::string_view name) {
  const auto found = std::ranges::find(members.rbegin(), members.rend(), name, &JsonMember::name);
  return found == members.rend() ? "" : found->value;
}

// Replaces the members that `chosen` accepts with those of `from`. Returns true if any changed.
template <typename Predicate>
bool ReplaceMembers(const JsonMembers& from, Predicate chosen, JsonMembers& members) {
  JsonMembers wanted;
  JsonMembers present;
  std::ranges::copy_if(from, std::back_inserter(wanted), chosen);
  std::ranges::copy_if(members, std::back_inserter(present), chosen);
  if (wanted == present) return false;
  std::erase_if(members, chosen);
  members.insert(members.end(), wanted.begin(), wanted.end());
  return true;
}

}  // namespace

std::optional<std::string> ReplacePackageJsonSettings(std::string_view rest_from,
                                                      std::string_view settings_from) {
  std::optional<JsonMembers> package = JsonMembersOf(rest_from);
  const std::optional<JsonMembers> wanted = JsonMembersOf(settings_from);
  if (!package || !wanted) return std::nullopt;
  std::optional<JsonMembers> scripts = JsonMembersOf(ValueOf(*package, "scripts"));
  const std::optional<JsonMembers> wanted_scripts = JsonMembersOf(ValueOf(*wanted, "scripts"));
  if (!scripts || !wanted_scripts) return std::nullopt;

  const auto runs_tests = [&](const JsonMember& script) {
    static const RE2 kName("test|spec|e2e|unit", RE2::Latin1);
    static const RE2 kTool(R"(\b(jest|mocha|vitest|playwright|ava)\b|--test\b)", RE2::Latin1);
    return RE2::PartialMatch(script.name, kName) ||
           RE2::PartialMatch(ValueOf(*wanted_scripts, script.name), kTool);
  };
  const auto sets_up_a_tool = [](const JsonMember& member) {
    return IsOneOf(member.name, {"jest", "mocha", "ava"});
  };
  const bool scripts_changed = ReplaceMembers(*wanted_scripts, runs_tests, *scripts);
  if (scripts_changed) {
    std::erase_if(*package, [](const JsonMember& member) { return member.name == "scripts"; });
    package->push_back({"scripts", R"("scripts")", ToObject(*scripts)});
  }
  const bool tools_changed = ReplaceMembers(*wanted, sets_up_a_tool, *package);
  return scripts_changed || tools_changed ? ToObject(*package) : std::string(rest_from);
}

}  // namespace faultline::runner::javascript
