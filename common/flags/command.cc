#include "common/flags/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "common/clock.h"
#include "common/status.h"
#include "common/text.h"

namespace faultline {
namespace {

std::string NameIn(const std::string& usage) {
  return usage.substr(0, usage.find(' '));
}

// Shows the usage's word for the value, in place of CLI11's name for its type.
Option Describe(CLI::Option* option, const std::string& usage) {
  const std::size_t space = usage.find(' ');
  option->option_text(space == std::string::npos ? " " : usage.substr(space + 1));
  return Option(option);
}

std::string FullName(const CLI::App& app) {
  if (app.get_parent() == nullptr) return app.get_name();
  return fmt::format("{} {}", FullName(*app.get_parent()), app.get_name());
}

// Adds the words after `--` to the usage line.
class TrailingFormatter : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* app, std::string name) const override {
    return fmt::format("{} [-- COMMAND]\n", Trim(CLI::Formatter::make_usage(app, std::move(name))));
  }
};

int ExitCodeFor(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kCancelled:
      return kExitInterrupted;
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kOutOfRange:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kUnauthenticated:
      return kExitUsage;
    default:
      return kExitNoConclusion;
  }
}

}  // namespace

Option& Option::Required() {
  option_->required();
  return *this;
}

Option& Option::Env(const std::string& name) {
  option_->envname(name);
  option_->description(fmt::format("{} [{}]", option_->get_description(), name));
  return *this;
}

Option& Option::OneOf(const std::vector<std::string>& values) {
  option_->check(CLI::IsMember(values));
  return *this;
}

Option& Option::Between(uint32_t least, uint32_t most) {
  option_->check(CLI::Range(least, most));
  return *this;
}

Command::Command(const std::string& program, const std::string& description)
    : program_(std::make_unique<CLI::App>(description, program)), app_(program_.get()) {
  app_->set_version_flag("--version", program + " " FAULTLINE_VERSION);
}

Command::Command(CLI::App* app) : app_(app) {}

Command::~Command() = default;

Command& Command::Subcommand(const std::string& name, const std::string& description) {
  app_->require_subcommand(0, 1);
  CLI::App* app = app_->add_subcommand(name, description);
  app->footer("");
  return *subcommands_.emplace_back(new Command(app));
}

Option Command::Add(const std::string& usage, bool& target, const std::string& help) {
  return Option(app_->add_flag(usage, target, help));
}

Option Command::Add(const std::string& usage, std::string& target, const std::string& help) {
  return Describe(app_->add_option(NameIn(usage), target, help), usage);
}

Option Command::Add(const std::string& usage, std::vector<std::string>& target,
                    const std::string& help) {
  // Values are collected one by one, as CLI11 would read "[a,b]" as a list.
  CLI::Option* option = app_->add_option(NameIn(usage), CLI::callback_t(), help);
  option->each([&target](const std::string& value) { target.push_back(value); })->take_all();
  if (!usage.starts_with('-')) option->expected(0, -1)->allow_extra_args();
  return Describe(option, usage);
}

Option Command::Add(const std::string& usage, uint32_t& target, const std::string& help) {
  return Describe(app_->add_option(NameIn(usage), target, help), usage);
}

Option Command::Add(const std::string& usage, absl::Duration& target, const std::string& help) {
  const auto parse = [&target, name = NameIn(usage)](const std::string& text) {
    const absl::StatusOr<absl::Duration> duration = ParseDuration(text);
    if (!duration.ok()) throw CLI::ValidationError(name, MessageOf(duration.status()));
    target = *duration;
  };
  return Describe(app_->add_option_function<std::string>(NameIn(usage), parse, help), usage);
}

Option Command::AddSize(const std::string& usage, uint64_t& target, const std::string& help) {
  CLI::Option* option = app_->add_option(NameIn(usage), target, help);
  return Describe(option->transform(CLI::AsSizeValue(/*kb_is_1000=*/true)), usage);
}

void Command::AddTrailing(std::vector<std::string>& target) {
  trailing_ = &target;
  app_->formatter(std::make_shared<TrailingFormatter>());
}

void Command::Examples(const std::vector<std::string>& lines) {
  std::string footer = "Examples:";
  for (const std::string& line : lines) footer += "\n  " + line;
  app_->footer(footer);
}

int Command::Main(int argc, char** argv) {
  char** const end = argv + argc;
  char** const dashes = std::find(argv + 1, end, std::string_view("--"));

  absl::StatusOr<int> exit_code;
  try {
    app_->parse(static_cast<int>(dashes - argv), argv);
    exit_code = Chosen().Run({dashes == end ? end : dashes + 1, end});
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    const bool stray = error.get_name() == "ExtrasError" && Chosen().trailing_ != nullptr;
    exit_code = BadInput("{}\n{}See `{} --help`.", error.what(),
                         stray ? "A test command goes after --. " : "", FullName(*Chosen().app_));
  }
  if (exit_code.ok()) return *exit_code;
  std::cerr << app_->get_name() << ": " << Printable(MessageOf(exit_code.status())) << '\n';
  return ExitCodeFor(exit_code.status());
}

Command& Command::Chosen() {
  for (const std::unique_ptr<Command>& subcommand : subcommands_) {
    if (subcommand->app_->parsed()) return subcommand->Chosen();
  }
  return *this;
}

absl::StatusOr<int> Command::Run(std::vector<std::string> trailing) {
  if (!action_) {
    const CLI::App* parent = app_->get_parent();
    std::cerr << app_->help(parent == nullptr ? "" : FullName(*parent));
    return kExitUsage;
  }
  if (trailing_ != nullptr) {
    *trailing_ = std::move(trailing);
  } else if (!trailing.empty()) {
    return BadInput("`{}` takes no command after --", FullName(*app_));
  }
  return action_();
}

}  // namespace faultline
