// `faultline github`: connecting a tenant to a forge (GitHub or Gitea).

#include "cli/admin/admin.h"
#include "cli/admin/api_command.h"
#include "cli/admin/cells.h"
#include "common/clock.h"
#include "common/encoding.h"
#include "common/text.h"
#include "faultline/v1/forge_service.pb.h"

namespace faultline::cli {
namespace {

constexpr std::size_t kMaxSecretFileBytes = 64 << 10;

// Secrets are read from files, since other users can see a process's arguments.
absl::StatusOr<std::string> ReadSecret(const std::string& file) {
  if (file.empty()) return "";
  const absl::StatusOr<std::string> bytes = ReadFile(file, kMaxSecretFileBytes);
  if (!bytes.ok()) return BadInput("{}", MessageOf(bytes.status()));
  const absl::StatusOr<std::string> text = DecodeText(*bytes);
  RETURN_IF_ERROR(WithContext(text.status(), file));
  if (Trim(*text).empty()) return BadInput("{} is empty", file);
  return std::string(Trim(*text));
}

Row RepositoryRow(const v1::ForgeRepository& repository) {
  if (!repository.has_sync_time()) return {{repository.name(), Tone::kAccent}, "", "not yet"};
  return {{repository.name(), Tone::kAccent},
          std::to_string(repository.open_pull_requests()),
          absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", FromProto(repository.sync_time()),
                           absl::UTCTimeZone())};
}

Page Show(const v1::ForgeConnection& connection) {
  Page page;
  page.AddParagraph(fmt::format("Connected to {} as the {} {}, by {}.", connection.api_url(),
                                connection.app_id() == 0 ? "user" : "App", connection.account(),
                                connection.creator()));
  page.AddParagraph(connection.webhook_path().empty()
                        ? "There is no webhook secret, so only the poll finds changes."
                        : fmt::format("Webhooks go to {} on the coordinator's HTTP port.",
                                      connection.webhook_path()));
  page.AddGap();
  if (connection.repositories().empty()) {
    page.AddParagraph(
        fmt::format("The memory has no repository under {} yet.", connection.clone_root()));
    return page;
  }

  std::vector<Row> rows;
  rows.reserve(connection.repositories_size());
  for (const auto& repository : connection.repositories())
    rows.push_back(RepositoryRow(repository));
  page.AddTable({"repository", "pull requests", "last sync"}, rows);
  for (const v1::ForgeRepository& repository : connection.repositories()) {
    if (repository.problem().empty()) continue;
    page.AddGap();
    page.AddParagraph({repository.name() + ": " + repository.problem(), Tone::kWarning});
  }
  return page;
}

void AddConnect(Command& github, const Console& console) {
  auto& connect = ApiCommand<v1::ConnectForgeRequest, v1::ForgeConnection>::Add(
      github, "connect", "Connect as an App, or with a token", console, Show);
  struct Flags {
    uint32_t app_id = 0;
    std::string private_key;
    std::string token;
    std::string webhook_secret;
  };
  Command& command = connect.command();
  Flags& flags = command.NewFlags<Flags>();
  connect.request().set_api_url("https://api.github.com");
  command.Add("--app-id N", flags.app_id, "The App's id");
  command.Add("--private-key FILE", flags.private_key, "The App's private key");
  command.Add("--access-token FILE", flags.token, "A token of the forge, in place of an App");
  command.Add("--webhook-secret FILE", flags.webhook_secret, "The secret that signs webhooks");
  command.Add("--api-url URL", *connect.request().mutable_api_url(),
              "The forge's API (default: https://api.github.com)");
  command.Add("--clone-root ADDRESS", *connect.request().mutable_clone_root(),
              "What comes before OWNER/NAME in addresses (default: the forge's site)");
  command.Examples(
      {"faultline github connect --app-id 123456 --private-key app.pem --webhook-secret secret",
       "faultline github connect --api-url https://git.example/api/v1 --access-token token"});
  connect.BeforeCall([&flags](v1::ConnectForgeRequest& request) {
    request.set_app_id(flags.app_id);
    ASSIGN_OR_RETURN(*request.mutable_private_key(), ReadSecret(flags.private_key));
    ASSIGN_OR_RETURN(*request.mutable_token(), ReadSecret(flags.token));
    ASSIGN_OR_RETURN(*request.mutable_webhook_secret(), ReadSecret(flags.webhook_secret));
    return absl::OkStatus();
  });
}

}  // namespace

void AddGithub(Command& program, const Console& console) {
  Command& github = program.Subcommand("github", "Check pull requests on GitHub or Gitea");
  github.Examples({"faultline github connect --access-token token", "faultline github show"});
  AddConnect(github, console);
  ApiCommand<v1::GetForgeConnectionRequest, v1::ForgeConnection>::Add(
      github, "show", "Show the connection, and each repository's last sync", console, Show);
  ApiCommand<v1::DisconnectForgeRequest, v1::DisconnectForgeResponse>::Add(
      github, "disconnect", "Delete the connection and its secrets", console,
      [](const v1::DisconnectForgeResponse& /*response*/) {
        return SentencePage("Disconnected.");
      });
}

}  // namespace faultline::cli
