# Every command, once, against a master whose project and history have a size N.
# shellcheck shell=bash
# shellcheck source=tests/bench/lib/warehouse.sh
source "$ROOT/tests/bench/lib/warehouse.sh"

workload cli "every command, on a tiny project, a usual one, and one ten times that"

# each_command DO: calls `DO TITLE WORD COMMAND...` for each. The output must hold the word.
each_command() {
  local all=(--limit 1000000)
  $1 init "weir.yaml" weir init "$WORK/new"
  $1 validate "is valid" weir validate
  $1 "schema" properties weir schema scenario
  $1 completion complete weir completion bash
  $1 "completion --after" fanout weir completion --after "weir -C $WORK/project run"
  $1 "run --dry-run" s0 weir run all --dry-run
  $1 run "done" weir run all
  $1 backfill "done" weir backfill note --from 2020-01-01 \
    --to "$(date -d "2019-12-31 + $N days" +%F)"
  $1 wait "done" weir wait "$TREE"
  $1 stop "${LIVE[0]}" weir stop "${LIVE[0]}"
  $1 restart "done" weir restart "${FAILED[0]}"
  $1 sessions note weir sessions --parent "$TREE" "${all[@]}"
  $1 "sessions --tree" fanout weir sessions --name fanout --tree
  $1 show note weir show "$TREE" --all
  $1 logs "done" weir logs "$TREE"
  $1 "logs of one step" "$((1000 * N))" weir logs "$LOUD"
  $1 analyze "Critical path" weir analyze "$TREE"
  $1 "analyze two" "Largest changes" weir analyze "$TREE" "${FAILED[0]}"
  $1 "analyze all" Longest weir analyze
  $1 ui sign-in weir ui --no-browser
  $1 sql 2024-01-01 weir sql dw "from sales"
  $1 report cumulative weir report sales --by store --measure revenue --abc
  $1 scenarios s0 weir scenarios
  $1 disable s0 weir disable s0
  $1 enable s0 weir enable s0
  $1 "var set" 77 weir var set ended 77
  $1 "var get" 77 weir var get ended
  $1 "var history" 77 weir var history ended "${all[@]}"
  $1 caches kept0 weir caches
  $1 schedules leap0 weir schedules
  $1 "schedules pause" leap0 weir schedules pause leap0
  $1 "schedules resume" leap0 weir schedules resume leap0
  $1 "schedules missed" '^\[\]$' weir schedules missed leap0 --json
  $1 "schedules next" T00:05 weir schedules next "5 0 * * *" -n $((10 * N))
  $1 "token create" weir_ weir token create new --role viewer --plain
  $1 "token list" new weir token list
  $1 "token revoke" new weir token revoke new
  $1 audit new weir audit "${all[@]}"
  $1 "odi import" Wrote "$WEIR" odi import "$WORK/export.xml" -C "$WORK/imported"
  $1 "odi startscen" "done" weir odi startscen FANOUT -1 GLOBAL N=$((10 * N))
  $1 "odi restartsession" "done" weir odi restartsession "${FAILED[1]}"
  $1 "odi stopsession" "${LIVE[1]}" weir odi stopsession "${LIVE[1]}"
  $1 publish revision publish_an_edit
  $1 backup "Backed up" weir backup "$WORK/backup"
  $1 restore Restored weir restore "$WORK/backup" --data "$WORK/restored"
  $1 master bench serve_again
  $1 agent "done" work_again
  $1 agents online weir agents
  $1 "agents drain" bench weir agents drain bench
  $1 purge "Purged [1-9]" weir purge --before 0s
}

publish_an_edit() {
  echo "steps: [log: edited]" >"$WORK/project/scenarios/s0.yaml"
  weir publish
}

# From the start of a master on the old data folder to its first answer.
serve_again() {
  launch_master
  weir agents
}

# From the start of an agent to the end of its first session.
work_again() {
  serve agent --name bench -C "$WORK/project" --token-file "$WORK/master/agent.token"
  weir run note
}

write_cli_project() {
  local i scenarios=$WORK/project/scenarios
  use_project orchestration
  add_warehouse "$N"
  echo "steps:" >"$scenarios/all.yaml"
  for ((i = 0; i < N; i++)); do
    echo "steps: [set: {ended: $i}]" >"$scenarios/s$i.yaml"
    echo "  - start: s$i" >>"$scenarios/all.yaml"
  done
  echo "steps: [run: seq $((1000 * N))]" >"$scenarios/loud.yaml"
  echo "steps: [start: {scenario: dormant, mode: async, for_each: {count: $((10 * N))}}]" \
    >"$scenarios/crowd.yaml"
  echo "steps: [start: {scenario: fanout, params: {n: $((10 * N))}}, run: test -e mended]" \
    >"$scenarios/broken.yaml"
  ODI_SCENARIOS=$(((N + 9) / 10)) write_odi_export >"$WORK/export.xml"
}

make_cli_history() {
  local i
  for i in 0 1; do
    LIVE[i]=$(weir run crowd --async)
    weir run broken >/dev/null 2>&1 || FAILED[i]=$(last_session broken)
  done
  touch "$WORK/project/mended"
  quietly weir run fill
  quietly weir run loud
  quietly weir run fanout -p n=$((10 * N))
  LOUD=$(last_session loud)
  TREE=$(last_session fanout)
  for ((i = 0; i < N; i += 10)); do quietly weir token create "old$i" --role viewer; done
}

time_command() {
  # shellcheck disable=SC2034 # launch reads it.
  if [[ $1 == master ]]; then stop_servers && SERVERS=(); fi
  # Not in a subshell, which would take the servers that it starts away with it.
  seconds "${@:3}" >>"$WORK/times"
  grep -q -- "$2" "$WORK/output" || die "weir $1 did not print '$2': $(head "$WORK/output")"
  # A stop returns at once, and its work must not count for the next command.
  if [[ $1 == *stop* ]]; then weir wait "${*: -1}" >/dev/null 2>&1 || (($? == 1)); fi
}

time_cli() {
  N=$1
  # shellcheck disable=SC2034 # launch_master reads it.
  MASTER_OPTIONS=(--http "127.0.0.1:$(free_port)")
  write_cli_project
  start_cluster --slots "$SLOTS"
  make_cli_history
  each_command time_command
  jq -rs 'map(. * 1000) | @tsv' "$WORK/times"
}

title_command() { TITLES+=("weir $1 (ms)"); }

listed_commands() { "$WEIR" "$@" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'; }

# So that a new command cannot be left out.
expect_every_command() {
  local name
  for name in $(listed_commands "$@"); do
    [[ ${TITLES[*]} == *"weir ${*:+$* }$name "* ]] || die "cli does not time \`weir $* $name\`."
    expect_every_command "$@" "$name"
  done
}

bench_cli() {
  local n WORK='' N=1 TREE='' LOUD='' LIVE=('' '') FAILED=('' '') TITLES=()
  each_command title_command
  expect_every_command
  figures "${TITLES[@]}"
  for n in 1 100 1000; do measure "weir, N = $n" time_cli "$n"; done
}
