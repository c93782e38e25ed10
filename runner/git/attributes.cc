#include "runner/git/attributes.h"

#include <git2/sys/repository.h>
#include <iconv.h>

#include <array>
#include <optional>
#include <set>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "common/text.h"
#include "runner/git/libgit2.h"
#include "runner/git/settings_text.h"

namespace faultline::git {
namespace {

// Returns the `.gitattributes` files of every ancestor folder of `files`, by path.
absl::StatusOr<Entries> FindAttributeFiles(const Repository& repository, const Id& tree,
                                           const Changes& files) {
  std::set<std::string_view> folders = {""};
  for (const auto& [path, change] : files) {
    for (std::size_t slash = path.find('/'); slash != std::string::npos;
         slash = path.find('/', slash + 1)) {
      folders.insert(std::string_view(path).substr(0, slash + 1));
    }
  }
  Entries found;
  for (const std::string_view folder : folders) {
    const std::string path = fmt::format("{}{}", folder, kAttributesFile);
    ASSIGN_OR_RETURN(const std::optional<Entry> entry, FindFile(repository, tree, path));
    if (entry && entry->is_file()) found.emplace(path, *entry);
  }
  return found;
}

absl::StatusOr<std::string> JoinContents(const Repository& repository, const Entries& files) {
  std::string text;
  for (const auto& [path, entry] : files) {
    ASSIGN_OR_RETURN(const std::string content, repository.ReadBlob(entry.id));
    text += content;
  }
  return text;
}

// Converts UTF-8 text to `encoding`. As in git, text that cannot be converted is returned
// unchanged.
std::string EncodeText(std::string text, std::string encoding) {
  constexpr std::size_t kMaxBytesOfCharacter = 4;
  if (text.empty()) return text;
  absl::AsciiStrToUpper(&encoding);
  std::string input = text;
  if (encoding.ends_with("-BOM")) {
    encoding = std::string(absl::StripSuffix(encoding, "-BOM"));
    input.insert(0, "\uFEFF");
  }
  iconv_t converter = iconv_open(encoding.c_str(), "UTF-8");
  if (reinterpret_cast<intptr_t>(converter) == -1) return text;
  const absl::Cleanup close = [converter] { iconv_close(converter); };

  std::string output((input.size() + 1) * kMaxBytesOfCharacter, '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t remaining_bytes = output.size();
  iconv(converter, &from, &unread, &to, &remaining_bytes);
  if (unread > 0) return text;
  output.resize(output.size() - remaining_bytes);
  return output;
}

}  // namespace

// Looks up attributes in a temporary repository that shares the real repository's objects, has no
// work tree, and has only the attribute files in its index.
class Attributes::Rules {
 public:
  struct Values {
    bool in_lfs = false;
    // True if `eol` or `ident` changes the content.
    bool converted = false;
    std::string encoding;
  };

  absl::Status Open(const Repository& source, const Entries& files) {
    Owned<git_odb, git_odb_free> objects;
    RETURN_IF_ERROR(Check(git_repository_odb(objects.out(), source.raw()), "open the objects"));
    RETURN_IF_ERROR(
        Check(git_repository_wrap_odb(repository_.out(), objects.get()), "create a repository"));

    // Name a path that cannot exist, so that libgit2 does not read the user's own attributes file.
    Owned<git_config, git_config_free> config;
    ASSIGN_OR_RETURN(settings_,
                     OpenSettingsText(config.out(), "[core]\nattributesfile = /dev/null/none\n"));
    RETURN_IF_ERROR(
        Check(git_repository_set_config(repository_.get(), config.get()), "use settings"));

    Owned<git_index, git_index_free> index;
    RETURN_IF_ERROR(Check(git_index_new(index.out()), "create an index"));
    for (const auto& [path, file] : files) {
      const git_index_entry entry = {
          .mode = GIT_FILEMODE_BLOB, .id = ToOid(file.id), .path = path.c_str()};
      RETURN_IF_ERROR(Check(git_index_add(index.get(), &entry), "read " + path));
    }
    return Check(git_repository_set_index(repository_.get(), index.get()), "use an index");
  }

  absl::StatusOr<Values> Of(const std::string& path) const {
    std::array names = {"filter", "eol", "ident", "working-tree-encoding"};
    std::array<const char*, names.size()> values{};
    RETURN_IF_ERROR(Check(git_attr_get_many(values.data(), repository_.get(),
                                            GIT_ATTR_CHECK_INDEX_ONLY | GIT_ATTR_CHECK_NO_SYSTEM,
                                            path.c_str(), names.size(), names.data()),
                          "read the attributes of " + path));
    const auto text = [](const char* value) {
      return std::string(GIT_ATTR_HAS_VALUE(value) ? value : "");
    };
    const auto [filter, eol, ident, encoding] = values;
    return Values{.in_lfs = text(filter) == "lfs",
                  .converted = text(eol) == "crlf" || GIT_ATTR_IS_TRUE(ident),
                  .encoding = text(encoding)};
  }

  absl::StatusOr<std::string> Convert(const std::string& path, const Id& id) const {
    const git_oid oid = ToOid(id);
    Owned<git_blob, git_blob_free> blob;
    RETURN_IF_ERROR(Check(git_blob_lookup(blob.out(), repository_.get(), &oid), "read " + path));
    git_blob_filter_options options = GIT_BLOB_FILTER_OPTIONS_INIT;
    options.flags = GIT_BLOB_FILTER_NO_SYSTEM_ATTRIBUTES;
    Buffer content;
    RETURN_IF_ERROR(Check(git_blob_filter(content.out(), blob.get(), path.c_str(), &options),
                          "convert " + path));
    return content.str();
  }

 private:
  Fd settings_;
  Owned<git_repository, git_repository_free> repository_;
};

Attributes::Attributes(const Repository& repository) : repository_(repository) {}
Attributes::Attributes(Attributes&& other) noexcept = default;
Attributes::~Attributes() = default;

absl::StatusOr<Attributes> Attributes::Load(const Repository& repository, const Id& tree,
                                            const Changes& files) {
  Attributes attributes(repository);
  ASSIGN_OR_RETURN(const Entries found, FindAttributeFiles(repository, tree, files));
  // Looking up each path is slow, so skip it if no attribute file mentions a conversion or Git LFS.
  ASSIGN_OR_RETURN(const std::string text, JoinContents(repository, found));
  attributes.may_use_lfs_ = Contains(text, "lfs");
  attributes.may_convert_ =
      Contains(text, "crlf") || Contains(text, "ident") || Contains(text, "working-tree-encoding");
  if (attributes.may_use_lfs_ || attributes.may_convert_) {
    attributes.rules_ = std::make_unique<Rules>();
    RETURN_IF_ERROR(attributes.rules_->Open(repository, found));
  }
  return attributes;
}

absl::StatusOr<bool> Attributes::IsInLfs(const std::string& path) const {
  if (!may_use_lfs_) return false;
  ASSIGN_OR_RETURN(const Rules::Values values, rules_->Of(path));
  return values.in_lfs;
}

absl::StatusOr<std::string> Attributes::CheckOut(const std::string& path, const Id& blob) const {
  if (!may_convert_) return repository_.ReadBlob(blob);
  ASSIGN_OR_RETURN(const Rules::Values values, rules_->Of(path));
  ASSIGN_OR_RETURN(std::string content, repository_.ReadBlob(blob));
  // Git stores a file that has a `working-tree-encoding` as UTF-8, but a file that a client
  // uploaded from its working tree may be in UTF-16 already. A NUL shows that, and converting it
  // again would corrupt it.
  if (!values.encoding.empty() && content.find('\0') != std::string::npos) return content;
  if (values.converted) {
    ASSIGN_OR_RETURN(content, rules_->Convert(path, blob));
  }
  return values.encoding.empty() ? content : EncodeText(std::move(content), values.encoding);
}

}  // namespace faultline::git
