#include "master/server/alerts/wording.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/json/json_writer.h"
#include "common/text.h"
#include "common/time.h"

namespace weir::master {
namespace {

// Teams refuses a message over 28 KB.
constexpr size_t kLongestDetail = 4000;
// SMTP allows lines of 998 bytes, and an encoded word of 75.
constexpr size_t kLongestLine = 900;
constexpr size_t kBytesInEncodedWord = 45;

// Pieces of at most `bytes`, none of which cuts a character.
std::vector<std::string_view> Pieces(std::string_view text, size_t bytes) {
  std::vector<std::string_view> pieces;
  while (text.size() > bytes) {
    size_t end = bytes;
    while (ContinuesCharacter(text[end])) --end;
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  pieces.push_back(text);
  return pieces;
}

std::string OneLine(std::string text) {
  std::ranges::replace_if(text, absl::ascii_iscntrl, ' ');
  return text;
}

std::string Headline(const v1::AlertRecord& alert) {
  return OneLine(absl::StrCat(alert.project(), ": ", alert.title()));
}

std::string Text(const v1::AlertRecord& alert) {
  std::string text = Headline(alert);
  if (!alert.detail().empty()) {
    absl::StrAppend(&text, "\n", Pieces(alert.detail(), kLongestDetail)[0]);
  }
  if (alert.session() != 0) absl::StrAppend(&text, "\nSee `weir show ", alert.session(), "`.");
  return text;
}

std::string Subject(const v1::AlertRecord& alert) {
  std::string subject(Pieces(Headline(alert), kLongestLine)[0]);
  if (std::ranges::all_of(subject, absl::ascii_isascii)) return subject;
  return absl::StrJoin(Pieces(subject, kBytesInEncodedWord), "\r\n ",
                       [](std::string* out, std::string_view piece) {
                         absl::StrAppend(out, "=?UTF-8?B?", absl::Base64Escape(piece), "?=");
                       });
}

}  // namespace

std::string WebhookBody(const v1::AlertRecord& alert) {
  JsonWriter json;
  json.BeginObject();
  // Slack would read <...> as a link or a mention.
  json.Key("text").Text(
      absl::StrReplaceAll(Text(alert), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
  json.Key("event").Text(EnumWord(alert.event()));
  json.Key("project").Text(alert.project());
  if (alert.session() != 0) json.Key("session_id").Count(alert.session());
  json.Key("raised_at").Text(InstantText(FromProto(alert.raised_at())));
  return json.EndObject().Take();
}

std::string MailMessage(const v1::AlertRecord& alert) {
  const v1::Email& email = alert.receiver().email();
  std::string message = absl::StrCat(
      "Date: ",
      absl::FormatTime(absl::RFC1123_full, FromProto(alert.raised_at()), absl::UTCTimeZone()),
      "\r\nFrom: ", OneLine(email.from()), "\r\nTo: ", OneLine(absl::StrJoin(email.to(), ", ")),
      "\r\nSubject: ", Subject(alert),
      // Some servers refuse mail without one. It is the same for an alert that is sent twice.
      "\r\nMessage-ID: <", Sha256Hex(alert.SerializeAsString()), "@weir>",
      "\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8"
      "\r\nContent-Transfer-Encoding: 8bit\r\n\r\n");
  const std::string text = Text(alert);
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    for (const std::string_view piece : Pieces(line, kLongestLine)) {
      absl::StrAppend(&message, OneLine(std::string(piece)), "\r\n");
    }
  }
  return message;
}

std::string ReceiverName(const v1::Notify& receiver) {
  if (receiver.has_email()) return absl::StrJoin(receiver.email().to(), ", ");
  const v1::Webhook& webhook = receiver.webhook();
  if (!webhook.url().empty()) return "the webhook";
  return absl::StrCat("the webhook in ", webhook.env(), webhook.file());
}

std::string EnvelopeAddress(std::string_view address) {
  const size_t open = address.rfind('<');
  if (open != std::string_view::npos) address = address.substr(open + 1);
  return absl::StrCat("<", OneLine(std::string(address.substr(0, address.find('>')))), ">");
}

}  // namespace weir::master
