#include "runner/ecosystems/python/host.h"

#include <algorithm>
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/text.h"
#include "runner/ecosystems/aspects/manifests.h"
#include "runner/tools/file_url.h"

namespace faultline::runner::python {
namespace {

UserInstallations FindInstallations(const UserFolders& user) {
  UserInstallations found;
  found.AddManagedFolder(user, "UV_PYTHON_INSTALL_DIR", user.data() / "uv/python");
  found.AddManagedFolder(user, "POETRY_VIRTUALENVS_PATH", user.cache() / "pypoetry/virtualenvs");
  found.caches = {{user.Of("PYTHONUSERBASE", user.home() / ".local") / "lib", ".local/lib"}};
  return found;
}

// Finds the Python installation on which a virtualenv is based. Its `bin/python` is usually a
// symlink to that installation. With `venv --copies` it is a copy, and only pyvenv.cfg names the
// base.
BaseInstallation BaseOfEnvironment(const fs::path& prefix) {
  BaseInstallation base = {.program = prefix / "bin/python"};
  const std::string settings = ReadManifest(prefix / "pyvenv.cfg");
  for (const std::string_view line : Lines(settings)) {
    if (line.starts_with("home = ")) base.bin = Trim(line.substr(line.find('=') + 1));
  }
  return base;
}

// Adds editable installs, and other folders that `.pth` files add to the module path.
void AddEditableInstalls(const fs::path& site_packages, DependencyFolder& found) {
  for (const fs::path& entry : EntriesOf(site_packages)) {
    if (entry.extension() == ".pth") {
      const std::string text = ReadManifest(entry);
      for (const std::string_view line : Lines(text)) {
        const bool is_path =
            !Trim(line).empty() && !line.starts_with('#') && !line.starts_with("import");
        if (is_path) found.linked_packages.push_back(JoinNormal(site_packages, Trim(line)));
      }
    } else if (entry.extension() == ".dist-info" && Exists(entry / "direct_url.json")) {
      const google::protobuf::Value origin = ReadJsonManifest(entry / "direct_url.json");
      if (JsonField(JsonField(origin, "dir_info"), "editable").bool_value()) {
        found.linked_packages.emplace_back(PathOfFileUrl(JsonField(origin, "url").string_value()));
      }
    }
  }
}

std::optional<DependencyFolder> InspectEnvironment(const fs::path& folder) {
  if (!Exists(folder / "pyvenv.cfg") && !Exists(folder / "conda-meta")) return std::nullopt;
  DependencyFolder found;
  for (const fs::path& version : EntriesOf(folder / "lib")) {
    if (version.filename().string().starts_with("py"))
      AddEditableInstalls(version / "site-packages", found);
  }
  return found;
}

// Reads only the name. Path dependencies are found from the installed packages.
LocalPackage ReadPackage(const fs::path& manifest) {
  const std::string_view pattern =
      manifest.filename() == "setup.py"
          ? R"(\bname\s*=\s*["']([\w.-]+))"
          : R"((?m)^\[(?:project|tool\.poetry|metadata)\].*\n(?:[^\[\n].*\n|\n)*?name\s*=\s*["']?([\w.-]+))";
  const std::string name = absl::AsciiStrToLower(FindFirstMatch(ReadManifest(manifest), pattern));
  return {.name = absl::StrReplaceAll(name, {{"_", "-"}, {".", "-"}})};
}

}  // namespace

const HostConventions& Host() {
  static const HostConventions kHost = {
      .system_paths = {"etc/python3*"},
      .version_variables = {"PYENV_VERSION", "CONDA_DEFAULT_ENV"},
      .prefix_variables = {"VIRTUAL_ENV", "CONDA_PREFIX"},
      .find_installations = FindInstallations,
      // The environment already exists, and `uv run` could not rebuild the project offline.
      .variables = {{"UV_NO_SYNC", "1"}},
      .offline_variables = {{"UV_OFFLINE", "1"}},
      .ca_variables = {"REQUESTS_CA_BUNDLE", "PIP_CERT"},
      .dedicated_prefix_markers = {"conda-meta"},
      .environment_markers = {"pyvenv.cfg"},
      .find_base_installation = BaseOfEnvironment,
      // Runs see these files as empty. All but the last may hold credentials.
      .replaced_files = {{"pip.conf", ""},
                         {".condarc", ""},
                         {"condarc", ""},
                         {"pkgs/urls", ""},
                         {"pkgs/urls.txt", ""},
                         {"conda-meta/state", ""},
                         // This hook makes each `pip install` fail, because pyenv's wrapper scripts
                         // (shims) are read-only.
                         {"pyenv.d/exec/pip-rehash.bash", ""}},
      .never_source_folders = {".venv", "__pycache__", ".tox"},
      .bytecode_folders = {"__pycache__"},
      .inspect_folder = InspectEnvironment,
      .package_files = {"pyproject.toml", "setup.cfg", "setup.py"},
      .read_package = ReadPackage,
      .package_credentials = {".pypirc", "pip.conf"},
  };
  return kHost;
}

}  // namespace faultline::runner::python
