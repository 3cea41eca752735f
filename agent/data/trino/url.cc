#include "agent/data/trino/url.h"

#include <curl/curl.h>

#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "common/status.h"

namespace weir::agent::trino {
namespace {

constexpr const char* kUrlForm = "trino://USER@HOST:PORT/CATALOG/SCHEMA";

class Url {
 public:
  explicit Url(const std::string& text)
      : valid_(text.starts_with("trino://") &&
               curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) ==
                   CURLUE_OK) {}

  bool valid() const { return valid_; }

  // Empty if it is missing, or has control characters.
  std::string Part(CURLUPart part) const {
    char* text = nullptr;
    if (curl_url_get(url_.get(), part, &text, CURLU_URLDECODE) != CURLUE_OK) return {};
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text;
  }

 private:
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
  const bool valid_;
};

}  // namespace

absl::StatusOr<Endpoint> EndpointOf(const Address& address) {
  const Url url(address.url);
  Endpoint endpoint{.user = url.Part(CURLUPART_USER), .password = address.password};
  std::vector<std::string> path = absl::StrSplit(url.Part(CURLUPART_PATH), '/', absl::SkipEmpty());
  if (!url.valid() || endpoint.user.empty() || path.size() > 2) {
    return Invalid("its URL must have the form ", kUrlForm);
  }
  if (!url.Part(CURLUPART_PASSWORD).empty()) {
    return Invalid("its URL holds a password; give that as `password: {env: NAME}`");
  }
  path.resize(2);
  endpoint.catalog = absl::AsciiStrToLower(path[0]);
  endpoint.schema = absl::AsciiStrToLower(path[1]);
  const std::string host = absl::AsciiStrToLower(url.Part(CURLUPART_HOST));
  endpoint.loopback = host == "localhost" || host == "127.0.0.1" || host == "[::1]";

  bool tls = !endpoint.loopback || endpoint.password;
  const std::string query = url.Part(CURLUPART_QUERY);
  for (const std::string_view option : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    if (option == "tls=true" || option == "tls=false") {
      tls = option == "tls=true";
    } else if (option.starts_with("ca=")) {
      endpoint.ca_file = (address.work_dir / option.substr(3)).string();
    } else {
      return Invalid("its URL has the option '", option.substr(0, option.find('=')),
                     "'; Trino's are tls=true, tls=false and ca=FILE");
    }
  }
  if (endpoint.password && !tls) {
    return Invalid("a password is sent only over TLS; remove tls=false");
  }
  std::string port = url.Part(CURLUPART_PORT);
  if (port.empty()) port = tls ? "443" : "8080";
  endpoint.origin = absl::StrCat(tls ? "https://" : "http://", host, ":", port);
  return endpoint;
}

bool SameCluster(const std::string& a, const std::string& b) {
  const absl::StatusOr<Endpoint> first = EndpointOf({.url = a});
  const absl::StatusOr<Endpoint> second = EndpointOf({.url = b});
  return first.ok() && second.ok() && first->origin == second->origin &&
         first->user == second->user;
}

}  // namespace weir::agent::trino
