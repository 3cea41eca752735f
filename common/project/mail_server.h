// The `smtp` of an e-mail receiver: where its server is, and how it is trusted.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "weir/v1/project.pb.h"

namespace weir {

struct MailServer {
  // Whenever TLS is used, the server's certificate is verified.
  enum class Tls : uint8_t { kNever, kIfOffered, kRequired };

  // With a scheme, and without options.
  std::string url;
  Tls tls = Tls::kIfOffered;
  // Empty: the system's certificates.
  std::string ca_file;
};

absl::StatusOr<MailServer> MailServerOf(const v1::Email& email);

}  // namespace weir
