// Where each record is stored. A key is one letter for its table, then its parts: numbers are
// big-endian and names end with a zero byte, so keys sort by their parts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "master/records/key_value.h"

namespace weir::master {

// Covers the keys and every stored message. A change that older data does not fit raises it, and
// brings a migration.
inline constexpr uint32_t kRepositoryFormat = 1;

using SessionId = uint64_t;

// Each comment gives the parts of the key, then the value.
enum class Table : char {
  kRepository = '#',       // -> RepositoryRecord
  kRevisions = 'R',        // revision -> RevisionRecord
  kVersions = 'N',         // scenario -> VersionsRecord
  kDisabled = 'D',         // context, scenario
  kVariables = 'X',        // context, scenario, name -> VariableValue
  kVariableHistory = 'Y',  // context, scenario, name, count -> VariableValue
  kAgents = 'A',           // name -> AgentRecord
  kFileHomes = 'F',        // the path of a file database -> its agent's name
  kSharedWaits = 'W',      // SessionRecord.shared_wait -> the reason, while there is one
  kRequests = 'Q',         // request id -> StartSessionResponse

  kSchedules = 'H',   // name -> ScheduleRecord
  kPassedOver = 'M',  // schedule, Unix seconds of the first instant -> PassedOver
  kAlerts = 'L',      // the digest of the receiver, number -> AlertRecord

  kSessions = 'S',  // session -> SessionRecord
  kValues = 'V',    // session -> ValuesRecord, if it has any
  kSteps = 'T',     // session, step number -> StepRun, once it has ended
  kItems = 'I',     // session, step number -> the Value that lists a for_each's items

  kCaches = 'C',        // id -> CacheRecord
  kNewestCaches = 'E',  // context, name, the digest of its definition -> the id
  kTreeCaches = 'B',    // root, context, name -> TreeCacheRecord

  // Indexes of sessions. Ids grow with time, so the session table is the index by creation.
  kChildren = 'c',    // parent (0 for roots), session -> ChildRecord
  kLive = 'l',        // session, while it is queued or running
  kByEnd = 'e',       // status, session, once it has ended
  kByStart = 's',     // Unix seconds, session, once it has started
  kByName = 'n',      // name, session
  kByScenario = 'o',  // scenario, session, only where the session has another name
  kByKeyword = 'k',   // keyword, session
  kByAgent = 'a',     // agent, session, for each agent that it was ever placed on

  // The server's own.
  kTokens = 'K',       // the secret's hash -> Token
  kAgentTokens = 'G',  // agent -> the hash of the token that it last joined with
  kAudit = 'U',        // number -> AuditEntry
  kPurging = 'P',      // root, while its tree is being deleted
  kOutput = 'O',       // session, attempt, offset -> Output, in the log store
};

void AppendKeyPart(std::string& key, uint64_t number);
void AppendKeyPart(std::string& key, std::string_view name);

template <typename... Parts>
std::string Key(Table table, const Parts&... parts) {
  std::string key(1, static_cast<char>(table));
  (AppendKeyPart(key, parts), ...);
  return key;
}

KeyRange RangeWithPrefix(std::string prefix);

// All keys that start with these parts.
template <typename... Parts>
KeyRange Range(Table table, const Parts&... parts) {
  return RangeWithPrefix(Key(table, parts...));
}

// The number that a key ends with: in every index, the session.
uint64_t LastNumber(std::string_view key);
// The name that follows a key's table.
std::string FirstName(std::string_view key);

}  // namespace weir::master
