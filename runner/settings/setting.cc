#include "runner/settings/setting.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "absl/strings/ascii.h"
#include "common/clock.h"
#include "common/status.h"
#include "common/text.h"
#include "runner/settings/values.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxQuoteBytes = 60;

std::string DescribeValue(const toml::node& node) {
  if (node.is_table()) return "a table";
  if (node.is_array()) return "an array";
  if (node.is_string()) return fmt::format("\"{}\"", node.as_string()->get());
  std::ostringstream text;
  text << toml::node_view(node);
  return text.str();
}

bool IsVariableName(std::string_view name) {
  return !name.empty() &&
         std::ranges::none_of(name, [](char c) { return c == '=' || !absl::ascii_isgraph(c); });
}

}  // namespace

Setting Setting::operator[](std::string_view key) const {
  Setting member = *this;
  member.node_ = is_set() && node_->is_table() ? node_->as_table()->get(key) : nullptr;
  member.key_ = key;
  member.name_ = name_.empty() ? member.key_ : fmt::format("{}.{}", name_, key);
  return member;
}

std::vector<Setting> Setting::NamedTables() const {
  const std::string shape = fmt::format("a table with a name of its own: [{}.NAME]", name_);
  if (is_set() && !node_->is_table()) Expected(shape);
  std::vector<Setting> members = Members();
  for (const Setting& member : members) {
    if (!member.node_->is_table()) member.Reject(fmt::format("must be inside {}", shape));
  }
  return members;
}

void Setting::AllowOnly(std::initializer_list<std::string_view> keys,
                        std::initializer_list<std::string_view> elsewhere) const {
  if (is_set() && !node_->is_table()) {
    Expected(fmt::format("a table: [{}] with {} = ... below it", name_, *keys.begin()));
  }
  for (const Setting& member : Members()) {
    if (std::ranges::count(keys, member.key_) > 0) continue;
    std::string advice = fmt::format("the keys here are {}", fmt::join(keys, ", "));
    if (std::ranges::count(elsewhere, member.key_) > 0) {
      advice = "move it above the first [table]";
    } else if (const auto nearest = NearestName(member.key_, keys)) {
      advice = fmt::format("did you mean '{}'?", *nearest);
    }
    member.Record(fmt::format("unknown key '{}'{}; {}", Truncate(member.key_, kMaxQuoteBytes),
                              name_.empty() ? "" : fmt::format(" in [{}]", name_), advice));
  }
}

void Setting::Require(std::string_view key) const {
  if (is_set() && !(*this)[key].is_set()) Reject(fmt::format("needs a '{}'", key));
}

std::string Setting::Text() const {
  if (!is_set()) return "";
  if (!node_->is_string()) {
    Expected("a string in quotes");
    return "";
  }
  std::string text(Trim(Scalar()));
  if (text.empty()) Reject("is empty; give it a value or remove it");
  if (Contains(text, "\u00A0")) Reject("holds a no-break space; type a plain one in its place");
  return text;
}

std::string Setting::Path() const {
  std::string path = Text();
  while (path.starts_with("./")) path.erase(0, 2);
  if (path.starts_with('/') || std::ranges::count(Split(path, '/'), "..") > 0) {
    Expected("a relative path inside the repository");
  }
  return path;
}

Setting::Strings Setting::Paths() const {
  Strings paths;
  for (const Setting& element : Elements()) paths.Add(element.Path());
  return paths;
}

Setting::Strings Setting::Command() const {
  if (!is_set()) return {};
  Strings words;
  if (node_->is_array()) {
    for (const Setting& element : Elements()) words.Add(element.Scalar());
  } else if (!node_->is_string()) {
    Expected("a string, or an array of words");
  } else if (const auto split = SplitCommand(Text()); split.ok()) {
    words.Add(split->begin(), split->end());
  } else {
    Record(fmt::format("{}: {}", name_, MessageOf(split.status())));
  }

  if (words.empty() || words[0].empty()) {
    Reject("names no program");
  } else if (Contains(words[0], "=")) {
    Reject("starts with a variable; set it under [env] instead");
  }
  return words;
}

google::protobuf::Map<std::string, std::string> Setting::Variables() const {
  google::protobuf::Map<std::string, std::string> variables;
  for (const Setting& member : Members()) {
    if (!IsVariableName(member.key_)) member.Reject("is not a name that a variable can have");
    variables[member.key_] = member.Scalar();
  }
  return variables;
}

uint32_t Setting::Number(uint32_t max_value) const {
  if (!is_set()) return 0;
  const int64_t number = node_->value_exact<int64_t>().value_or(0);
  if (number >= 1 && number <= max_value) return static_cast<uint32_t>(number);
  Expected(fmt::format("a whole number from 1 to {}", max_value));
  return 0;
}

uint64_t Setting::Size() const {
  if (!is_set()) return 0;
  const absl::StatusOr<uint64_t> size = ParseSize(node_->value_or(std::string_view()));
  if (!size.ok()) Expected(R"(a size such as "512MiB" or "2GiB")");
  return size.value_or(0);
}

std::optional<google::protobuf::Duration> Setting::Duration() const {
  if (!is_set()) return std::nullopt;
  std::string text = node_->is_string() ? Scalar() : DescribeValue(*node_);
  std::erase(text, ' ');
  const absl::StatusOr<absl::Duration> duration = ParseDuration(text);
  if (duration.ok()) return ToProto(*duration);
  Expected(R"(a duration such as "90s", "5m" or "1h30m")");
  return std::nullopt;
}

void Setting::Reject(std::string_view problem) const {
  Record(fmt::format("{} {}", Truncate(name_, kMaxQuoteBytes), problem));
}

void Setting::Expected(std::string_view what) const {
  Reject(
      fmt::format("is {}, but must be {}", Truncate(DescribeValue(*node_), kMaxQuoteBytes), what));
}

void Setting::Record(std::string_view message) const {
  first_error_->Update(BadInput("{}:{}: {}", file_name_, node_->source().begin.line, message));
}

std::vector<Setting> Setting::Members() const {
  if (!is_set()) return {};
  if (!node_->is_table()) {
    Expected("a table");
    return {};
  }
  std::vector<Setting> members;
  for (const auto& [key, value] : *node_->as_table()) members.push_back((*this)[key.str()]);
  std::ranges::sort(members, [](const Setting& left, const Setting& right) {
    return left.node_->source().begin < right.node_->source().begin;
  });
  return members;
}

std::vector<Setting> Setting::Elements() const {
  if (!is_set()) return {};
  if (!node_->is_array()) return {*this};
  std::vector<Setting> elements;
  for (const toml::node& node : *node_->as_array()) elements.emplace_back(*this).node_ = &node;
  return elements;
}

// Returns a string, integer or boolean as text. A float is refused, because 3.10 would become 3.1.
std::string Setting::Scalar() const {
  if (node_->is_integer() || node_->is_boolean()) return DescribeValue(*node_);
  if (!node_->is_string()) Expected("a string in quotes");
  std::string text = node_->value_or(std::string());
  if (text.find('\0') != std::string::npos) Reject("holds a zero byte");
  return text;
}

}  // namespace faultline::runner
