# What one step of each verb costs on tiny input, in a row of N and of 10 N.
# shellcheck shell=bash
# shellcheck source=tests/bench/lib/warehouse.sh
source "$ROOT/tests/bench/lib/warehouse.sh"

workload steps "one step of every verb, in a scenario of N and of 10 N"

# The verb, N, and the steps that count as one. `@` is a number that no other step has.
VERBS=(
  "start 50 start: note"
  "wait 50 {start: {scenario: note, mode: async}}, wait"
  "parallel 50 parallel: [log: a, log: b]"
  "steps 50 steps: [log: a]"
  "run 50 run: /bin/true"
  "set 50 set: {v@: 1 + @}"
  "log 50 log: a"
  "sleep 50 sleep: 1ms"
  "fail 50 {fail: a, on_error: continue}"
  "until 50 until: {file: row.csv}"
  "odi 50 odi: OdiStartScen -SCEN_NAME=note -SYNC_MODE=2, odi: OdiWaitForChildSession"
  "sql 3 sql: {connection: dw, query: update sales set amount = @ where id = 0}"
  "load 3 load: {from: {file: row.csv}, to: {connection: dw, table: loaded}, mode: append}"
  "cache 3 cache: {name: c@, from: {file: row.csv}, key: [id]}"
  "check 3 check: {connection: dw, query: from sales where amount < 0}"
  "rollup 3 rollup: {cube: sales, from: 2024-01-01, to: 2024-01-01}"
  "migrate 3 migrate: {connection: dw, dir: migrations/@}"
)

# write_steps SCENARIO COUNT STEP
write_steps() {
  local i steps=
  for ((i = 0; i < $2; i++)); do
    steps+="${3//@/$((++STEP_NUMBER))}, "
    [[ $3 == migrate:* ]] || continue
    mkdir -p "$WORK/project/migrations/$STEP_NUMBER"
    echo "create table t$STEP_NUMBER (id int)" \
      >"$WORK/project/migrations/$STEP_NUMBER/V${STEP_NUMBER}__make.sql"
  done
  # The master's clock stands still within a commit, so the last step is one for an agent.
  echo "steps: [${steps}log: end]" >"$WORK/project/scenarios/$1.yaml"
}

# step_ms VERB COUNT STEP: by the session's own times, after one such step in the same processes.
step_ms() {
  local status="done" verb=${1/odi/wait}
  [[ $verb != fail ]] || status=failed
  write_steps warm 1 "$3"
  write_steps timed "$2" "$3"
  [[ -z ${WEIR_MASTER:-} ]] || quietly weir publish
  weir run main --json >"$WORK/main.json" 2>"$WORK/errors" || die "$1 failed: $(<"$WORK/errors")"
  jq '.children[] | select(.name == "timed")' "$WORK/main.json" >"$WORK/timed.json"
  expect "$1 steps that are $status" \
    "$(jq "[.steps[:-1][] | select(.verb == \"$verb\" and .status == \"$status\")] | length" \
      "$WORK/timed.json")" "$2"
  jq "def ms: (.[:19] + \"Z\" | fromdate) * 1000 + (.[20:23] | tonumber);
    ((.ended_at | ms) - (.started_at | ms)) / $2" "$WORK/timed.json"
}

time_steps() {
  local row verb n step
  STEP_NUMBER=0
  use_project orchestration
  add_warehouse 1
  printf 'id,name\n1,a\n' >"$WORK/project/row.csv"
  [[ $1 == embedded ]] || start_cluster
  quietly weir run fill
  echo "steps: [start: warm, start: timed]" >"$WORK/project/scenarios/main.yaml"
  for row in "${VERBS[@]}"; do
    read -r verb n step <<<"$row"
    step_ms "$verb" "$n" "$step"
    step_ms "$verb" $((10 * n)) "$step"
  done >"$WORK/times"
  paste -s "$WORK/times"
}

bench_steps() {
  local row verb n titles=()
  for row in "${VERBS[@]}"; do
    read -r verb n _ <<<"$row"
    titles+=("$n \`$verb\` steps (ms a step)" "$((10 * n)) \`$verb\` steps (ms a step)")
  done
  figures "${titles[@]}"
  measure weir time_steps cluster
  measure "weir embedded" time_steps embedded
}
