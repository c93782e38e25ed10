#include "runner/ecosystems/aspects/manifests.h"

#include "common/encoding.h"
#include "common/messages.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxManifestBytes = std::size_t{4} << 20;

}  // namespace

std::string ReadManifest(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return "";
  return DecodeText(ReadFile(path, kMaxManifestBytes).value_or("")).value_or("");
}

google::protobuf::Value ReadJsonManifest(const fs::path& path) {
  google::protobuf::Value value;
  if (!FromJson(ReadManifest(path), value).ok()) value.Clear();
  return value;
}

const google::protobuf::Value& JsonField(const google::protobuf::Value& object,
                                         const std::string& key) {
  const auto& fields = object.struct_value().fields();
  return fields.contains(key) ? fields.at(key) : google::protobuf::Value::default_instance();
}

std::vector<std::string> FindAllMatches(std::string_view text, std::string_view pattern) {
  return Pattern(pattern).FindAll(text);
}

std::string FindFirstMatch(std::string_view text, std::string_view pattern) {
  std::string match;
  Pattern(pattern).Find(text, match);
  return match;
}

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  return ListFolder(folder).value_or(std::vector<fs::path>());
}

fs::path JoinNormal(const fs::path& folder, const fs::path& path) {
  return (folder / path / "").lexically_normal().parent_path();
}

}  // namespace faultline::runner
