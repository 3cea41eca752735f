#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/database_url.h"
#include "common/project/checks.h"
#include "common/project/mail_server.h"
#include "common/project/rules.h"
#include "common/time.h"

namespace weir::project {
namespace {

bool HasScheme(std::string_view url, std::span<const std::string_view> schemes) {
  return std::ranges::any_of(schemes, [&](std::string_view scheme) {
    return url.starts_with(scheme) && url.size() > scheme.size();
  });
}

bool HasPasswordBeforeHost(std::string_view url) {
  const size_t slashes = url.find("://");
  if (slashes == std::string_view::npos) return false;
  const std::string_view rest = url.substr(slashes + 3);
  // People paste a password with its `/` or `?` unescaped, so neither alone ends the search.
  return std::ranges::any_of(std::array{'/', '?'}, [&](char end) {
    const std::string_view head = rest.substr(0, rest.find(end));
    const size_t at = head.rfind('@');
    return at != std::string_view::npos && absl::StrContains(head.substr(0, at), ':');
  });
}

bool HasPasswordParameter(std::string_view url) {
  std::vector<std::string_view> before_equals = absl::StrSplit(url, '=');
  before_equals.pop_back();
  return std::ranges::any_of(before_equals, [](std::string_view text) {
    const std::string_view key = absl::StripTrailingAsciiWhitespace(text);
    return absl::EndsWithIgnoreCase(key, "password") || absl::EndsWithIgnoreCase(key, "pwd");
  });
}

// No message shows a URL, which may hold a password.
void RefusePassword(const Place& place, std::string_view url, Findings& findings) {
  if (!HasPasswordBeforeHost(url) && !HasPasswordParameter(url)) return;
  findings.Add(place, "the URL holds a password, which would be stored with the project; take it ",
               "out, and write 'password: {env: NAME}' or 'password: {file: PATH}' beside '",
               place.field->name(), "'");
}

void CheckSecret(const v1::Secret& secret, Findings& findings) {
  Rules(secret, findings).ExactlyOne({"env", "file"});
}

void CheckConnection(const v1::Connection& connection, Findings& findings) {
  if (connection.name() == kRepositoryConnection) {
    findings.Add(connection, "the connection name '", kRepositoryConnection,
                 "' is reserved for the run history; choose another");
  }
  const Place url(connection, "url");
  if (!connection.url().empty() && !HasScheme(connection.url(), kFileSchemes)) {
    RefusePassword(url, connection.url(), findings);
    if (!HasScheme(connection.url(), kServerSchemes)) {
      findings.Add(url, "the URL of '", connection.name(), "' must be one of ",
                   absl::StrJoin(kFileSchemes, " "), " ", absl::StrJoin(kServerSchemes, " "),
                   " and then a path or an address");
    }
  }
  if (connection.has_password()) CheckSecret(connection.password(), findings);
  const Rules rules(connection, findings);
  rules.Selector("agent");
  rules.AboveZero({"max_connections"});
}

void CheckContext(const v1::Context& context, const Catalog& catalog, Findings& findings) {
  for (const v1::Connection& own : context.connections()) CheckConnection(own, findings);
  for (const v1::NamedValue& given : context.variables()) {
    if (const v1::Declaration* variable = catalog.variables.Expect(given, given.name(), findings)) {
      CheckGivenValue(given, *variable, findings);
    }
  }
}

void CheckEmail(const v1::Email& email, Findings& findings) {
  RefusePassword({email, "smtp"}, email.smtp(), findings);
  if (const auto server = MailServerOf(email); !server.ok() && !email.smtp().empty()) {
    findings.Add({email, "smtp"}, server.status().message());
  }
  for (int i = 0; i < email.to_size(); ++i) {
    const std::string& to = email.to(i);
    if (std::ranges::count(to, '@') > 1 && to.find_first_of(",;") != std::string::npos) {
      findings.Add({email, "to", i},
                   "write several addresses as a list: [a@b.example, c@d.example]");
    }
  }
  Rules(email, findings).OnlyWith({"password"}, "user");
  if (email.has_password()) CheckSecret(email.password(), findings);
}

void CheckNotify(const v1::Notify& notify, Findings& findings) {
  Rules(notify, findings).ExactlyOne({"webhook", "email"});
  if (notify.has_webhook()) {
    const v1::Webhook& webhook = notify.webhook();
    Rules(webhook, findings).ExactlyOne({"url", "env", "file"});
    if (IsFixed(webhook.url()) &&
        !HasScheme(webhook.url(), std::to_array<std::string_view>({"http://", "https://"}))) {
      findings.Add({webhook, "url"}, "a webhook's URL begins with https:// or http://");
    }
  }
  CheckEmail(notify.email(), findings);
}

}  // namespace

void CheckSettings(const v1::Project& project, const Catalog& catalog, Findings& findings) {
  findings.Accept({project, "timezone"}, LoadZone(project.timezone()).status());
  for (const v1::Connection& one : project.connections()) CheckConnection(one, findings);
  for (const v1::Secret& secret : project.secrets()) CheckSecret(secret, findings);
  for (const v1::Declaration& variable : project.variables()) CheckDeclaration(variable, findings);
  for (const v1::Context& context : project.contexts()) CheckContext(context, catalog, findings);
  for (const v1::Notify& notify : project.notify()) CheckNotify(notify, findings);
  if (project.require_context()) Rules(project, findings).OnlyWith({"require_context"}, "contexts");
}

}  // namespace weir::project
