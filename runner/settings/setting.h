#pragma once

#include <google/protobuf/duration.pb.h>
#include <google/protobuf/map.h>
#include <google/protobuf/repeated_field.h>
#include <toml++/toml.h>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace faultline::runner {

// A place in a settings file, which may be unset. Reading an unset or a wrong value gives an empty
// one; the first mistake is kept for the end, so that a reader is a plain list of settings.
class Setting {
 public:
  using Strings = google::protobuf::RepeatedPtrField<std::string>;

  // The whole file. The arguments must outlive every setting found in it.
  Setting(const toml::table& file, std::string_view file_name, absl::Status& first_error)
      : file_name_(file_name), node_(&file), first_error_(&first_error) {}

  bool is_set() const { return node_ != nullptr; }
  const std::string& key() const { return key_; }

  Setting operator[](std::string_view key) const;

  // The tables written as [this.NAME], in the file's order.
  std::vector<Setting> NamedTables() const;

  // Checks that this is a table with no other keys. `elsewhere` are keys of the top level, which
  // are easily written too far down.
  void AllowOnly(std::initializer_list<std::string_view> keys,
                 std::initializer_list<std::string_view> elsewhere = {}) const;
  void Require(std::string_view key) const;

  // Trimmed, and never empty if set.
  std::string Text() const;
  // Inside the repository.
  std::string Path() const;
  // From an array, or a lone string.
  Strings Paths() const;
  Strings Command() const;
  google::protobuf::Map<std::string, std::string> Variables() const;
  uint32_t Number(uint32_t max_value) const;
  uint64_t Size() const;
  std::optional<google::protobuf::Duration> Duration() const;

  // Records a mistake here. The complaint follows the setting's name.
  void Reject(std::string_view problem) const;

 private:
  void Expected(std::string_view what) const;
  void Record(std::string_view message) const;
  std::vector<Setting> Members() const;
  std::vector<Setting> Elements() const;
  std::string Scalar() const;

  std::string_view file_name_;
  const toml::node* node_;
  absl::Status* first_error_;
  std::string key_;
  // With the keys of the tables around it: "limits.memory".
  std::string name_;
};

}  // namespace faultline::runner
