// The tools that choose files by a mask. Each is a fixed script, with the paths in its environment.
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "common/odi/tools.h"
#include "common/status.h"

namespace weir::odi {
namespace {

// Sets `folder` and `mask`. `files ACTION...` runs `find` on the files that they choose.
constexpr std::string_view kChoose = R"sh(die() { printf '%s\n' "$*" >&2; exit 1; }
path=${ODI_DIR:+$ODI_DIR/}${ODI_FILE:-${ODI_PATTERN:-*}}
case $path in /*) ;; *) path=./$path ;; esac
folder=${path%/*}/ mask=${path##*/}
files() {
  [ -d "$folder" ] || return 0
  find "$folder" @DEPTH ! -type d @NAME "$(printf %s "$mask" | sed 's/[][\]/\\&/g')" "$@"
}
found() { [ -n "$(files -print -quit)" ]; }
)sh";

// A mask may match nothing, but a file or folder that is named must be there.
constexpr std::string_view kExpect = R"sh([ -d "$folder" ] || die "there is no folder $folder"
case $mask in *[*?]*) ;; *) found || die "there is no file $path" ;; esac
)sh";

// The files are listed first, so that none is met again at its new place.
constexpr std::string_view kTransfer = R"sh(list=$(mktemp)
trap 'rm -f "$list"' EXIT
files -printf '%P\0' >"$list"
[ -z "$ODI_TOFILE" ] || [ "$(tr -cd '\0' <"$list" | wc -c)" -le 1 ] ||
  die "several files match $path, but -TOFILE names one; use -TODIR"
each() { xargs -0r -a "$list" sh -ec 'for name; do
  to=${ODI_TOFILE:-$ODI_TODIR/$name}; '"$1"'
done' "$folder"; }
[ @OVERWRITE ] || each '[ ! -e "$to" ] || { echo "$to exists, and -OVERWRITE is NO" >&2; exit 1; }'
each 'mkdir -p -- "$(dirname -- "$to")"; @PROGRAM -T -- "$0$name" "$to"'
)sh";

constexpr std::string_view kPoll = R"sh(end=$(($(date +%s%3N) + ODI_LIMIT))
[ "$ODI_COUNT" -gt 0 ] || [ "$ODI_LIMIT" -gt 0 ] || ODI_COUNT=1
until [ "$ODI_COUNT" -gt 0 ] && [ "$(files -printf . | wc -c)" -ge "$ODI_COUNT" ]; do
  left=$((end - $(date +%s%3N)))
  [ "$ODI_LIMIT" -eq 0 ] || [ $left -gt 0 ] || break
  sleep $((left > 0 && left < ODI_EVERY ? left : ODI_EVERY))e-3
done
)sh";

// `zip` adds its ending to a name that has none.
constexpr std::string_view kPack = R"sh(archive=$(realpath -m -- "$ODI_TOFILE")
case ${archive##*/} in *.*) ;; *) archive=$archive.zip ;; esac
pack() { files -printf '%P\n' | (cd "$folder" && zip -q -nw -@ "$@"); }
)sh";

// The old archive stays until the new one is whole, and is not packed into it.
constexpr std::string_view kZipAnew = R"sh(draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
pack "$draft/new.zip" -x "$(realpath -m --relative-to="$folder" -- "$archive")"
mv -T -- "$draft/new.zip" "$archive"
)sh";

absl::StatusOr<std::string> Choose(const ToolLine& line, bool may_recurse) {
  if (!line.Has("DIR") && !line.Has("FILE") && !line.Has("PATTERN")) {
    return Invalid("-FILE or -DIR is missing");
  }
  WEIR_ASSIGN_OR_RETURN(const bool recurses, line.Yes("RECURSE", true));
  WEIR_ASSIGN_OR_RETURN(const bool minds_case, line.Yes("CASESENS", false));
  // A lone -FILE is a path, and reaches into no other folder.
  const bool is_deep = may_recurse && recurses && line.Has("DIR");
  return absl::StrReplaceAll(kChoose, {{"@DEPTH", is_deep ? "" : "-maxdepth 1"},
                                       {"@NAME", minds_case ? "-name" : "-iname"}});
}

absl::StatusOr<std::string> Transfer(const ToolLine& line, std::string_view program,
                                     bool overwrites_by_default) {
  if (line.Has("TODIR") == line.Has("TOFILE")) return Invalid("give either -TODIR or -TOFILE");
  if (absl::StrContains(line.Get("TOFILE"), '*')) {
    return Invalid("-TOFILE cannot hold a '*'; use -TODIR, or rename the files in a `run` step");
  }
  WEIR_ASSIGN_OR_RETURN(const bool overwrites, line.Yes("OVERWRITE", overwrites_by_default));
  return absl::StrReplaceAll(kTransfer,
                             {{"@OVERWRITE", overwrites ? "yes" : ""}, {"@PROGRAM", program}});
}

absl::StatusOr<Tree> TransferStep(const ToolLine& line, std::string_view program) {
  WEIR_RETURN_IF_ERROR(
      line.Allow({"FILE", "DIR", "TOFILE", "TODIR", "OVERWRITE", "RECURSE", "CASESENS"}));
  WEIR_ASSIGN_OR_RETURN(const std::string choose, Choose(line, true));
  WEIR_ASSIGN_OR_RETURN(const std::string transfer, Transfer(line, program, false));
  const bool leaves_folder = program == "mv" && !line.Has("FILE");
  return ScriptStep(line,
                    absl::StrCat(choose, kExpect, transfer,
                                 leaves_folder ? "find \"$folder\" -type d -empty -delete\n" : ""));
}

// `[dD]*.[cC][sS][vV]`, for a glob in which case counts.
std::string Glob(const Text& mask, bool minds_case) {
  std::string glob;
  for (const Piece& piece : mask) {
    if (piece.is_variable) glob += Placeholder(piece.text);
    for (const char c : piece.is_variable ? std::string_view() : piece.text) {
      if (absl::ascii_isalpha(c) && !minds_case) {
        glob += {'[', absl::ascii_tolower(c), absl::ascii_toupper(c), ']'};
      } else {
        glob += absl::StrContains("[{\\", c) ? std::string{'\\', c} : std::string{c};
      }
    }
  }
  return glob;
}

}  // namespace

absl::StatusOr<Tree> FileCopy(const ToolLine& line, Names& /*names*/) {
  return TransferStep(line, "cp");
}

absl::StatusOr<Tree> FileMove(const ToolLine& line, Names& /*names*/) {
  return TransferStep(line, "mv");
}

absl::StatusOr<Tree> FileDelete(const ToolLine& line, Names& /*names*/) {
  WEIR_RETURN_IF_ERROR(line.Allow({"FILE", "DIR", "RECURSE", "CASESENS", "NOFILE_ERROR"}));
  // Without its mask the tool would take the whole folder.
  if (line.Find("FILE") != nullptr && !line.Has("FILE")) return Invalid("-FILE is empty");
  WEIR_ASSIGN_OR_RETURN(std::string script, Choose(line, true));
  WEIR_ASSIGN_OR_RETURN(const bool must_exist, line.Yes("NOFILE_ERROR", true));
  if (line.Has("FILE")) {
    if (must_exist) script += "found || die \"no file matches $path\"\n";
    return ScriptStep(line, script + "files -delete\n");
  }
  WEIR_ASSIGN_OR_RETURN(const bool recurses, line.Yes("RECURSE", true));
  script += must_exist ? kExpect : "[ -d \"$folder\" ] || exit 0\n";
  script += recurses ? "rm -r -- \"$ODI_DIR\"\n"
                     : "files -delete\nrmdir --ignore-fail-on-non-empty -- \"$ODI_DIR\"\n";
  return ScriptStep(line, script);
}

absl::StatusOr<Tree> FileWait(const ToolLine& line, Names& /*names*/) {
  WEIR_RETURN_IF_ERROR(
      line.Allow({"DIR", "PATTERN", "CASESENS", "FILECOUNT", "TIMEOUT", "POLLINT", "NOFILE_ERROR",
                  "ACTION", "TODIR", "TOFILE", "OVERWRITE", "HEADER", "KEEP_FIRST_HEADER"}));
  if (!line.Has("PATTERN")) return Invalid("-PATTERN is missing");
  WEIR_ASSIGN_OR_RETURN(const std::string action,
                        line.Word("ACTION", {"NONE", "DELETE", "COPY", "MOVE"}));
  WEIR_ASSIGN_OR_RETURN(const std::string count, line.Number("FILECOUNT", "0"));
  WEIR_ASSIGN_OR_RETURN(const std::string limit, line.Number("TIMEOUT", "0"));
  WEIR_ASSIGN_OR_RETURN(const std::string every, line.Number("POLLINT", "1000"));
  WEIR_ASSIGN_OR_RETURN(const bool must_exist, line.Yes("NOFILE_ERROR", false));
  WEIR_ASSIGN_OR_RETURN(const bool minds_case, line.Yes("CASESENS", false));

  // `until` holds no slot, but knows only of one file, and fails at its timeout.
  const bool is_until = limit == "0" ? count == "0" || count == "1"
                                     : count == "1" && must_exist && !line.Varies("TIMEOUT");
  if (is_until && action == "NONE" && every != "0" && (minds_case || !line.Varies("PATTERN"))) {
    const std::string file = absl::StrCat(line.Get("DIR"), line.Has("DIR") ? "/" : "",
                                          Glob(line.Find("PATTERN")->value, minds_case));
    return Tree::Of("until", Tree::Of("file", file).Set("every", Milliseconds(every)))
        .SetAny("timeout", limit == "0" ? "" : Milliseconds(limit));
  }
  WEIR_ASSIGN_OR_RETURN(std::string script, Choose(line, false));
  script += kPoll;
  if (must_exist) script += "found || die \"no file matches $path after $ODI_LIMIT ms\"\n";
  if (action == "DELETE") script += "files -delete\n";
  if (action == "COPY" || action == "MOVE") {
    WEIR_ASSIGN_OR_RETURN(const std::string transfer,
                          Transfer(line, action == "COPY" ? "cp" : "mv", true));
    script += transfer;
  }
  return ScriptStep(line, script,
                    Tree::Of("ODI_COUNT", count).Set("ODI_LIMIT", limit).Set("ODI_EVERY", every));
}

absl::StatusOr<Tree> Zip(const ToolLine& line, Names& /*names*/) {
  WEIR_RETURN_IF_ERROR(line.Allow({"FILE", "DIR", "TOFILE", "OVERWRITE", "RECURSE", "CASESENS"}));
  if (!line.Has("TOFILE")) return Invalid("-TOFILE is missing");
  WEIR_ASSIGN_OR_RETURN(std::string script, Choose(line, true));
  WEIR_ASSIGN_OR_RETURN(const bool overwrites, line.Yes("OVERWRITE", false));
  absl::StrAppend(&script, kExpect, kPack, overwrites ? kZipAnew : "pack \"$archive\"\n");
  return ScriptStep(line, script);
}

}  // namespace weir::odi
