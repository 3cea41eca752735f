#include "master/server/alerts/transport.h"

#include <curl/curl.h>

#include <memory>

#include "common/project/mail_server.h"
#include "common/secret.h"
#include "common/status.h"
#include "master/server/alerts/wording.h"

namespace weir::master {
namespace {

constexpr long kConnectSeconds = 10;
constexpr long kTotalSeconds = 30;

// One libcurl request, with all that must outlive it.
class Request {
 public:
  Request(const std::string& url, const char* protocols, std::function<bool()> give_up)
      : give_up_(std::move(give_up)) {
    Set(CURLOPT_URL, url.c_str());
    Set(CURLOPT_PROTOCOLS_STR, protocols);
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    Set(CURLOPT_TIMEOUT, kTotalSeconds);
    Set(CURLOPT_NOPROGRESS, 0L);
    Set(CURLOPT_XFERINFODATA, this);
    Set(
        CURLOPT_XFERINFOFUNCTION, +[](void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
          return int{static_cast<Request*>(self)->give_up_()};
        });
    Set(CURLOPT_WRITEFUNCTION, +[](char*, size_t, size_t bytes, void*) { return bytes; });
  }

  template <typename Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  // A request has one list: its headers or its recipients.
  void AddToList(CURLoption option, const std::string& entry) {
    list_.reset(curl_slist_append(list_.release(), entry.c_str()));
    Set(option, list_.get());
  }

  void Upload(std::string_view content) {
    unsent_ = content;
    Set(CURLOPT_UPLOAD, 1L);
    Set(CURLOPT_READDATA, &unsent_);
    Set(
        CURLOPT_READFUNCTION, +[](char* buffer, size_t, size_t room, void* data) {
          auto& unsent = *static_cast<std::string_view*>(data);
          const size_t bytes = unsent.copy(buffer, room);
          unsent.remove_prefix(bytes);
          return bytes;
        });
  }

  absl::Status Perform() {
    const CURLcode result = curl_easy_perform(handle_.get());
    if (result == CURLE_OK) return absl::OkStatus();
    if (result == CURLE_PEER_FAILED_VERIFICATION) {
      return absl::UnauthenticatedError("its certificate is not trusted, or is for another host");
    }
    return absl::UnavailableError(curl_easy_strerror(result));
  }

  // The receiver's last, or 0.
  long StatusCode() const {
    long code = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

 private:
  std::function<bool()> give_up_;
  std::string_view unsent_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> list_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

absl::StatusOr<std::string> UrlOf(const v1::Webhook& webhook) {
  if (!webhook.url().empty()) return webhook.url();
  v1::Secret secret;
  secret.set_name("webhook");
  secret.set_env(webhook.env());
  secret.set_file(webhook.file());
  return SecretValue(secret, {}, "the master");
}

absl::Status Post(const v1::AlertRecord& alert, std::function<bool()> give_up) {
  WEIR_ASSIGN_OR_RETURN(const std::string url, UrlOf(alert.receiver().webhook()));
  const std::string body = WebhookBody(alert);
  Request request(url, "http,https", std::move(give_up));
  request.AddToList(CURLOPT_HTTPHEADER, "Content-Type: application/json");
  request.Set(CURLOPT_POSTFIELDS, body.c_str());
  WEIR_RETURN_IF_ERROR(request.Perform());
  const long code = request.StatusCode();
  if (code / 100 == 2) return absl::OkStatus();
  const std::string answer = absl::StrCat("it answered with HTTP status ", code);
  const bool for_content = code == 400 || code == 403 || code == 413 || code == 422;
  return for_content ? absl::AbortedError(answer) : absl::UnavailableError(answer);
}

long TlsLevel(MailServer::Tls tls) {
  if (tls == MailServer::Tls::kNever) return CURLUSESSL_NONE;
  return tls == MailServer::Tls::kRequired ? CURLUSESSL_ALL : CURLUSESSL_TRY;
}

absl::Status Mail(const v1::AlertRecord& alert, std::function<bool()> give_up) {
  const v1::Email& email = alert.receiver().email();
  const std::string message = MailMessage(alert);
  WEIR_ASSIGN_OR_RETURN(const MailServer server, MailServerOf(email));
  Request request(server.url, "smtp,smtps", std::move(give_up));
  request.Set(CURLOPT_MAIL_FROM, EnvelopeAddress(email.from()).c_str());
  for (const std::string& to : email.to()) {
    request.AddToList(CURLOPT_MAIL_RCPT, EnvelopeAddress(to));
  }
  // One mistyped address must not keep the alert from the others.
  request.Set(CURLOPT_MAIL_RCPT_ALLOWFAILS, 1L);
  request.Set(CURLOPT_USE_SSL, TlsLevel(server.tls));
  if (!server.ca_file.empty()) request.Set(CURLOPT_CAINFO, server.ca_file.c_str());
  if (email.has_password()) {
    WEIR_ASSIGN_OR_RETURN(const std::string password,
                          SecretValue(email.password(), {}, "the master"));
    request.Set(CURLOPT_PASSWORD, password.c_str());
    request.Set(CURLOPT_USERNAME, email.user().c_str());
  }
  request.Upload(message);
  absl::Status sent = request.Perform();
  if (absl::IsUnauthenticated(sent)) {
    return absl::UnavailableError(absl::StrCat(
        sent.message(),
        "; end `smtp` with ?ca=FILE to trust its authority, or with ?tls=false for a local relay"));
  }
  const long code = request.StatusCode();
  if (sent.ok() || code < 400) return sent;
  const std::string answer = absl::StrCat("the mail server answered with SMTP status ", code);
  return code >= 550 ? absl::AbortedError(answer) : absl::UnavailableError(answer);
}

// ABORTED if the receiver may have refused it for what it says.
absl::Status Deliver(const v1::AlertRecord& alert, const std::function<bool()>& give_up) {
  return alert.receiver().has_email() ? Mail(alert, give_up) : Post(alert, give_up);
}

}  // namespace

absl::Status SendAlert(const v1::AlertRecord& alert, const std::function<bool()>& give_up) {
  absl::Status sent = Deliver(alert, give_up);
  if (!absl::IsAborted(sent) || alert.detail().empty()) return sent;
  // A filter may object to the SQL or the rows in an error. That must not hold up later alerts.
  v1::AlertRecord bare = alert;
  bare.clear_detail();
  return Deliver(bare, give_up);
}

}  // namespace weir::master
