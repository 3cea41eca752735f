// Which mail servers an alert is given to.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

#include <csignal>
#include <future>
#include <memory>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "common/descriptor.h"
#include "master/server/access/certificate.h"
#include "master/server/alerts/transport.h"
#include "tests/support/scratch_folder.h"

namespace weir::master {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

template <typename Handle, auto Free>
using Owned = std::unique_ptr<Handle, decltype([](Handle* handle) { Free(handle); })>;
using Stream = Owned<BIO, BIO_free_all>;

class MailTest : public ::testing::Test {
 protected:
  MailTest() {
    // OpenSSL may write to a client that has hung up.
    std::signal(SIGPIPE, SIG_IGN);
    const Identity identity = MakeIdentity("relay.example").value();
    folder_.Write("relay.pem", identity.certificate);
    folder_.Write("relay.key", identity.key);
    CHECK(SSL_CTX_use_certificate_file(tls_.get(), (folder_ / "relay.pem").c_str(),
                                       SSL_FILETYPE_PEM));
    CHECK(
        SSL_CTX_use_PrivateKey_file(tls_.get(), (folder_ / "relay.key").c_str(), SSL_FILETYPE_PEM));
  }

  // Makes the relay's certificate one for the address that is dialled.
  void CertifyLoopback() {
    X509* certificate = SSL_CTX_get0_certificate(tls_.get());
    const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(GENERAL_NAMES_new());
    sk_GENERAL_NAME_push(names.get(),
                         a2i_GENERAL_NAME(nullptr, nullptr, nullptr, GEN_IPADD, "127.0.0.1", 0));
    CHECK(X509_add1_ext_i2d(certificate, NID_subject_alt_name, names.get(), 0, X509V3_ADD_REPLACE));
    CHECK(X509_sign(certificate, SSL_CTX_get0_privatekey(tls_.get()), EVP_sha256()));
    const Stream file(BIO_new_file((folder_ / "relay.pem").c_str(), "w"));
    CHECK(PEM_write_bio_X509(file.get(), certificate));
  }

  std::string TrustRelay() const { return "?ca=" + (folder_ / "relay.pem").string(); }

  // How the relay got the alert, or else why it did not.
  std::string Send(std::string_view option) {
    const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    CHECK_EQ(bind(listener.get(), generic, size), 0);
    CHECK_EQ(listen(listener.get(), 1), 0);
    getsockname(listener.get(), generic, &size);
    auto relay = std::async(std::launch::async, [&] { return Converse(listener); });

    v1::AlertRecord alert;
    v1::Email& email = *alert.mutable_receiver()->mutable_email();
    email.set_smtp(absl::StrCat("127.0.0.1:", ntohs(address.sin_port), option));
    email.set_from("weir@example.com");
    email.add_to("night@example.com");
    const absl::Status sent = SendAlert(alert, [] { return false; });
    shutdown(listener.get(), SHUT_RDWR);
    return absl::StrCat(relay.get(), sent.message());
  }

  bool offers_tls_ = true;

 private:
  static std::string ReadThrough(const Stream& peer, std::string_view end) {
    std::string text;
    for (char byte = 0; !text.ends_with(end); text += byte) {
      if (BIO_read(peer.get(), &byte, 1) != 1) return "";
    }
    return text;
  }

  std::string Converse(const Descriptor& listener) const {
    Stream peer(BIO_new_socket(accept(listener.get(), nullptr, nullptr), BIO_CLOSE));
    bool secure = false;
    std::string got = "nothing: ";
    BIO_puts(peer.get(), "220 ready\r\n");
    for (std::string line; !(line = ReadThrough(peer, "\r\n")).empty();) {
      if (line.starts_with("EHLO") && offers_tls_ && !secure) {
        BIO_puts(peer.get(), "250-hello\r\n250 STARTTLS\r\n");
      } else if (line.starts_with("STARTTLS")) {
        BIO_puts(peer.get(), "220 go on\r\n");
        peer.reset(BIO_push(BIO_new_ssl(tls_.get(), /*client=*/0), peer.release()));
        secure = true;
      } else if (line.starts_with("DATA")) {
        BIO_puts(peer.get(), "354 go on\r\n");
        ReadThrough(peer, "\r\n.\r\n");
        got = secure ? "over TLS" : "in plain text";
        BIO_puts(peer.get(), "250 taken\r\n");
      } else {
        BIO_puts(peer.get(), "250 fine\r\n");
      }
    }
    return got;
  }

  const testing::ScratchFolder folder_;
  const Owned<SSL_CTX, SSL_CTX_free> tls_{SSL_CTX_new(TLS_server_method())};
};

TEST_F(MailTest, ARelayIsTrustedOnlyByItsAuthority) {
  CertifyLoopback();
  const std::string refusal = Send("");
  EXPECT_THAT(refusal, StartsWith("nothing"));
  EXPECT_THAT(refusal, HasSubstr("?ca=FILE"));
  EXPECT_EQ(Send(TrustRelay()), "over TLS");
}

TEST_F(MailTest, ATrustedCertificateForAnotherHostIsRefused) {
  EXPECT_THAT(Send(TrustRelay()), StartsWith("nothing: its certificate"));
}

TEST_F(MailTest, PlainTextIsForARelayWithNoTlsOrWhereItIsAskedFor) {
  EXPECT_EQ(Send("?tls=false"), "in plain text");
  offers_tls_ = false;
  EXPECT_EQ(Send(""), "in plain text");
  EXPECT_THAT(Send(TrustRelay()), StartsWith("nothing"));
}

}  // namespace
}  // namespace weir::master
