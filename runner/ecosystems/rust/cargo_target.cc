#include "runner/ecosystems/rust/cargo_target.h"

#include <map>
#include <utility>

namespace faultline::runner::rust {
namespace {

std::vector<std::string> ModulesOf(fs::path within_crate) {
  std::vector<std::string> modules;
  for (const fs::path& part : within_crate.replace_extension()) modules.push_back(part);
  if (modules.back() == "mod") modules.pop_back();
  return modules;
}

// Handles the folders in which each `NAME.rs` or `NAME/main.rs` is a crate.
std::optional<CargoTarget> InFolderOfCrates(const TreeView& package, const fs::path& path) {
  static const std::map<fs::path, std::string> kOptions = {
      {"src/bin", "--bin"}, {"tests", "--test"}, {"examples", "--example"}, {"benches", "--bench"}};
  for (const auto& [folder, option] : kOptions) {
    const fs::path inside = path.lexically_relative(folder);
    const fs::path crate = *inside.begin();
    if (crate == "..") continue;
    if (crate == inside) return CargoTarget{{option, crate.stem()}};
    if (inside == crate / "main.rs") return CargoTarget{{option, crate}};
    if (package.Read(folder / crate / "main.rs")) {
      return CargoTarget{{option, crate}, ModulesOf(inside.lexically_relative(crate))};
    }
    // The file is a module that any crate in the folder may include.
    return CargoTarget{{option + (option == "--bench" ? "es" : "s")}, ModulesOf(inside)};
  }
  return std::nullopt;
}

std::optional<CargoTarget> InPackage(const TreeView& package, const fs::path& path) {
  if (path == "src/lib.rs") return CargoTarget{{"--lib"}};
  if (path == "src/main.rs") return CargoTarget{{"--bins"}};
  if (std::optional<CargoTarget> target = InFolderOfCrates(package, path)) return target;
  if (*path.begin() != "src") return std::nullopt;

  CargoTarget target = {.modules = ModulesOf(path.lexically_relative("src"))};
  if (package.Read("src/lib.rs")) target.options.emplace_back("--lib");
  if (package.Read("src/main.rs")) target.options.emplace_back("--bins");
  return target;
}

}  // namespace

std::optional<CargoTarget> FindCargoTarget(const TreeView& tree, const fs::path& path) {
  const fs::path file = tree.root_inside() / path;
  const std::optional<TreeView> package = tree.From(file.parent_path()).Nearest("Cargo.toml");
  if (!package) return std::nullopt;
  const fs::path& folder = package->directory_inside();
  std::optional<CargoTarget> target = InPackage(*package, file.lexically_relative(folder));
  if (target && folder != tree.directory_inside()) {
    const fs::path manifest = (folder / "Cargo.toml").lexically_relative(tree.directory_inside());
    target->options.push_back("--manifest-path=" + manifest.string());
  }
  return target;
}

}  // namespace faultline::runner::rust
