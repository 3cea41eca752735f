// The machine's limit for a barrier: a byte goes over loopback, is synced to a file, and comes
// back. Usage: bare_barrier FILE TRIALS. Prints the milliseconds of each trial.

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <iostream>
#include <string>
#include <thread>

#include "absl/log/check.h"
#include "absl/time/clock.h"
#include "common/descriptor.h"

namespace weir {
namespace {

void Send(const Descriptor& link) { PCHECK(write(link.get(), "x", 1) == 1); }

void Receive(const Descriptor& link) {
  char byte = 0;
  PCHECK(read(link.get(), &byte, 1) == 1);
}

void CommitAndSend(const Descriptor& log, const Descriptor& link) {
  Send(log);
  PCHECK(fdatasync(log.get()) == 0);
  Send(link);
}

// As in the scenario `trial`: the child's last step follows a sleep, and the parent's step its end.
void PlayMaster(const Descriptor& log, const Descriptor& link, int trials) {
  for (int trial = 0; trial < trials; ++trial) {
    absl::SleepFor(absl::Milliseconds(50));
    CommitAndSend(log, link);
    Receive(link);
    CommitAndSend(log, link);
  }
}

void PlayAgent(const Descriptor& link, int trials) {
  for (int trial = 0; trial < trials; ++trial) {
    Receive(link);
    const absl::Time ended = absl::Now();
    Send(link);
    Receive(link);
    std::cout << absl::ToDoubleMilliseconds(absl::Now() - ended) << '\n';
  }
}

void Measure(const char* file, int trials) {
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const address = reinterpret_cast<sockaddr*>(&place);
  socklen_t size = sizeof(place);
  const Descriptor listener(socket(AF_INET, SOCK_STREAM, 0));
  PCHECK(bind(listener.get(), address, size) == 0 && listen(listener.get(), 1) == 0 &&
         getsockname(listener.get(), address, &size) == 0);
  const Descriptor agent(socket(AF_INET, SOCK_STREAM, 0));
  PCHECK(connect(agent.get(), address, size) == 0);
  const Descriptor master(accept(listener.get(), nullptr, nullptr));
  const Descriptor log(open(file, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR));
  PCHECK(master && log);
  const std::jthread other([&] { PlayMaster(log, master, trials); });
  PlayAgent(agent, trials);
}

}  // namespace
}  // namespace weir

int main(int count, char** words) {
  QCHECK_EQ(count, 3) << "usage: bare_barrier FILE TRIALS";
  weir::Measure(words[1], std::stoi(words[2]));
}
