// Typed access to the values of a TOML file, with error messages for users.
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

// One key of a settings file, which may be unset. Reading an unset or invalid value returns an
// empty one. The first error is stored in `first_error`, so that a caller can read all settings and
// check once.
class Setting {
 public:
  using Strings = google::protobuf::RepeatedPtrField<std::string>;

  // Refers to the whole file. The arguments must outlive every Setting obtained from this one.
  Setting(const toml::table& file, std::string_view file_name, absl::Status& first_error)
      : file_name_(file_name), node_(&file), first_error_(&first_error) {}

  bool is_set() const { return node_ != nullptr; }
  const std::string& key() const { return key_; }

  Setting operator[](std::string_view key) const;

  // Returns the subtables of this setting, in the file's order. For the setting `services`, these
  // are the tables written as [services.NAME].
  std::vector<Setting> NamedTables() const;

  // Checks that this is a table whose keys are all in `keys`. `elsewhere` lists keys that belong at
  // the file's top level. If one of those is found here, the error advises moving it above the
  // first table.
  void AllowOnly(std::initializer_list<std::string_view> keys,
                 std::initializer_list<std::string_view> elsewhere = {}) const;
  void Require(std::string_view key) const;

  // Returns the trimmed string. An empty string is an error.
  std::string Text() const;
  // Returns a relative path, which must stay inside the repository.
  std::string Path() const;
  // Returns the paths from an array or from a single string.
  Strings Paths() const;
  Strings Command() const;
  google::protobuf::Map<std::string, std::string> Variables() const;
  uint32_t Number(uint32_t max_value) const;
  uint64_t Size() const;
  std::optional<google::protobuf::Duration> Duration() const;

  // Records an error at this setting's line. The message is the setting's name followed by
  // `problem`.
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
  // The dotted name, such as "limits.memory".
  std::string name_;
};

}  // namespace faultline::runner
