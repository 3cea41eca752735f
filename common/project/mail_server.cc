#include "common/project/mail_server.h"

#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/status.h"

namespace weir {

absl::StatusOr<MailServer> MailServerOf(const v1::Email& email) {
  std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(email.smtp(), absl::MaxSplits('?', 1));
  auto& [host, option] = parts;
  const bool smtps = absl::ConsumePrefix(&host, "smtps://");
  if (!smtps) absl::ConsumePrefix(&host, "smtp://");
  if (host.empty() || absl::StrContains(host, "://")) {
    return Invalid("a mail server is host:port, or begins with smtp:// or smtps://");
  }

  MailServer server{.url = absl::StrCat(smtps ? "smtps://" : "smtp://", host)};
  if (smtps || email.has_password()) server.tls = MailServer::Tls::kRequired;
  if (option == "tls=false") {
    if (server.tls == MailServer::Tls::kRequired) {
      return Invalid("smtps:// and a password need TLS; remove ?tls=false");
    }
    server.tls = MailServer::Tls::kNever;
  } else if (option.starts_with("ca=") && option != "ca=") {
    server.tls = MailServer::Tls::kRequired;
    server.ca_file = absl::StripPrefix(option, "ca=");
  } else if (!option.empty()) {
    return Invalid("a mail server may end with ?ca=FILE or ?tls=false, and has no other option");
  }
  return server;
}

}  // namespace weir
