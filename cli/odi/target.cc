#include "cli/odi/target.h"

#include <fcntl.h>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "cli/odi/settings_text.h"
#include "cli/odi/yaml_text.h"
#include "common/disk.h"
#include "common/limits.h"
#include "common/project/folder.h"
#include "common/project/load.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::odi {
namespace {

namespace fs = std::filesystem;

// By path in the project.
using FileTexts = std::map<std::string, std::string>;

std::string_view SettingsFile(const fs::path& dir) {
  std::error_code ignored;
  return fs::exists(dir / "weir.yml", ignored) ? "weir.yml" : "weir.yaml";
}

// The first line has a checksum of the rest, which tells a later import whether it was edited.
std::string Stamped(std::string_view text) {
  return absl::StrCat("# Imported from ODI (", Sha256Hex(text).substr(0, 12), ")\n", text);
}

bool IsAsImported(std::string_view text) {
  return text == Stamped(text.substr(text.find('\n') + 1));
}

// Those that are new, or differ from a file that nobody has edited.
absl::StatusOr<FileTexts> ScenarioFiles(const ScenarioTrees& trees, const fs::path& dir,
                                        Report& report) {
  std::map<std::string, std::string> paths;
  for (const std::string& path :
       project::FilesBelow(dir, "scenarios").value_or(std::vector<std::string>())) {
    if (absl::EndsWithIgnoreCase(path, ".yaml") || absl::EndsWithIgnoreCase(path, ".yml")) {
      paths.emplace(fs::path(path).stem(), path);
    }
  }
  FileTexts files;
  for (const auto& [name, tree] : trees) {
    const std::string& path = paths.emplace(name, "scenarios/" + name + ".yaml").first->second;
    std::string text = Stamped(BlockYaml(tree));
    if (text.size() > kMaxProjectFileBytes) {
      return Invalid("the scenario ", name, " would be over the limit of ",
                     SizeText(kMaxProjectFileBytes), " for a project file; split it in ODI");
    }
    if (std::error_code ignored; fs::exists(fs::symlink_status(dir / path, ignored))) {
      // Git may have changed its line ends.
      const std::string old =
          absl::StrReplaceAll(project::ReadProjectFile(dir / path).value_or(""), {{"\r\n", "\n"}});
      if (old == text || !IsAsImported(old)) {
        (old == text ? report.unchanged : report.kept).push_back(path);
        continue;
      }
    }
    report.written.push_back(path);
    files.emplace(path, std::move(text));
  }
  return files;
}

// A reader sees the old file or the new one, and so does a machine that lost its power. The file
// keeps its mode, and a link to it stays a link.
absl::Status ReplaceFile(const fs::path& link, std::string_view text) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(link, error);
  if (!error) fs::create_directories(path.parent_path(), error);
  const fs::path draft = path.parent_path() / absl::StrCat(".", path.filename().native(), ".new");
  std::error_code ignored;
  if (!error) {
    const fs::file_status old = fs::status(path, ignored);
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    // A new file replaces nothing that could be lost.
    if (!file || !WriteAt(file, text, 0) || (fs::exists(old) && fsync(file.get()) != 0)) {
      error = {errno, std::system_category()};
    }
  }
  if (!error) fs::rename(draft, path, error);
  if (!error) return absl::OkStatus();
  fs::remove(draft, ignored);
  return Refused("cannot write ", link.native(), ": ", error.message());
}

absl::Status AddToSettings(const fs::path& path, const Tree& additions) {
  std::error_code ignored;
  const bool is_new = !fs::exists(path, ignored);
  std::string before = "project: odi\n";
  if (!is_new) {
    WEIR_ASSIGN_OR_RETURN(before, project::ReadProjectFile(path));
  }
  WEIR_ASSIGN_OR_RETURN(const std::string after, WithAdditions(before, additions));
  return is_new || after != before ? ReplaceFile(path, after) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Project> ReadTarget(const fs::path& dir) {
  const std::string_view settings_file = SettingsFile(dir);
  ProjectReading reading = ReadProject(dir);
  std::erase_if(reading.errors, [&](const ProjectError& error) {
    return error.file != settings_file || absl::StrContains(error.message, "unknown scenario");
  });
  WEIR_RETURN_IF_ERROR(project::StatusOf(reading.errors));
  return std::move(reading.project);
}

absl::Status WriteTarget(const fs::path& dir, const Tree& additions, const ScenarioTrees& scenarios,
                         Report& report) {
  WEIR_ASSIGN_OR_RETURN(const FileTexts texts, ScenarioFiles(scenarios, dir, report));
  WEIR_RETURN_IF_ERROR(AddToSettings(dir / SettingsFile(dir), additions));
  for (const auto& [path, text] : texts) WEIR_RETURN_IF_ERROR(ReplaceFile(dir / path, text));
  return absl::OkStatus();
}

}  // namespace weir::odi
