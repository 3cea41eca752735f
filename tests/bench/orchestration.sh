# What it costs to start children and wait for them. A child is one `log` step unless said otherwise.
# shellcheck shell=bash

workload chain "1,000 sync children in a row"
workload fanout "10,000 async children and a barrier"
workload fanout100k "100,000 async children and a barrier (weir alone)"
workload spawn "1,000 async children that run /bin/true"
workload barrier "from the end of a 50 ms child to its parent's next step"
workload idle "from an empty data folder to the first finished run, and memory 5 s later"

SLOTS=256
WARM_UP=200

# use_orchestration cluster|embedded
use_orchestration() {
  use_project orchestration
  [[ $1 == embedded ]] || start_cluster --slots "$SLOTS"
}

# expect_children SCENARIO N: by the master's own records.
expect_children() {
  local id recorded
  id=$(last_session "$1")
  recorded=$(weir sessions --parent "$id" --status "done" --limit $(($2 + 1)) --json | jq length)
  expect "children of $1 that are done" "$recorded" "$2"
}

# time_children cluster|embedded SCENARIO N FILTER: the filter reads .n and .seconds, as for a peer.
time_children() {
  local scenario=$2 n=$3 filter=$4 took
  use_orchestration "$1"
  quietly weir run "$scenario" -p n="$WARM_UP"
  took=$(seconds weir run "$scenario" -p n="$n")
  expect_children "$scenario" "$n"
  calculate "{n: $n, seconds: $took} | $filter"
}

# measure_children SCENARIO N FILTER
measure_children() {
  measure weir time_children cluster "$@"
  measure "weir embedded" time_children embedded "$@"
}

# Installs them in the cache, beside a copy of their scripts.
use_orchestrators() {
  export PEERS=$CACHE/peers
  mkdir -p "$PEERS"
  cp "$ROOT"/tests/bench/peers/{*.mjs,package.json} "$PEERS"
  quietly npm install --prefix "$PEERS" --prefer-offline --ignore-scripts --no-package-lock
  note_version restate "$(jq -r '.dependencies["@restatedev/restate-server"]' "$PEERS/package.json")"
  note_version dbos "$(jq -r '.dependencies["@dbos-inc/dbos-sdk"]' "$PEERS/package.json")"
}

# time_orchestrator PEER WORKLOAD N FILTER
time_orchestrator() {
  local alone=(unshare --net)
  ((EUID == 0)) || alone+=(--map-current-user --keep-caps)
  WORK=$WORK "${alone[@]}" "$ROOT/tests/bench/peers/orchestrate" "${@:1:3}" | jq -r "[$4] | @tsv"
}

# measure_orchestrators WORKLOAD N FILTER
measure_orchestrators() {
  $WITH_PEERS || return 0
  use_orchestrators
  measure restate time_orchestrator restate "$@"
  measure dbos time_orchestrator dbos "$@"
}

# The milliseconds for one synced write over a block that the file already has.
time_sync() {
  local write=(dd if=/dev/zero of="$WORK/synced" bs=4096 count=1000 'conv=notrunc,fsync')
  quietly "${write[@]}"
  seconds "${write[@]}" oflag=dsync
}

time_bare_spawns() {
  calculate "2000 / $(seconds xargs -P "$JOBS" -n 1 /bin/true < <(seq 2000))"
}

bench_chain() {
  figures "1,000 sync children in a row (ms a child)"
  measure_children chain 1000 '.seconds * 1000 / .n'
  measure_orchestrators chain 1000 '.seconds * 1000 / .n'
  measure machine time_sync
}

bench_fanout() {
  figures "10,000 async children and a barrier (children/s)"
  measure_children fanout 10000 '.n / .seconds'
  measure_orchestrators fanout 10000 '.n / .seconds'
}

bench_fanout100k() {
  figures "100,000 async children and a barrier (children/s)"
  measure_children fanout 100000 '.n / .seconds'
}

bench_spawn() {
  figures "1,000 children that run /bin/true (children/s)"
  measure_children spawn 1000 '.n / .seconds'
  measure_orchestrators spawn 1000 '.n / .seconds'
  measure machine time_bare_spawns
}

# The child's last step and the parent's next one each read the clock in a SQL expression on the
# agent. The first ten trials warm up.
time_barrier() {
  local wakes
  use_orchestration "$1"
  quietly weir run barrier -p n=$(($2 + 10))
  expect_children barrier $(($2 + 10))
  wakes=$(for name in ended resumed; do weir var history $name --limit "$2" --json; done |
    jq -s 'transpose[] | (.[1].value - .[0].value) / 1000')
  expect "trials" "$(wc -l <<<"$wakes")" "$2"
  median_and_tail "$wakes"
}

median_and_tail() { echo "$(percentile 50 <<<"$1") $(percentile 99 <<<"$1")"; }

time_bare_barrier() { median_and_tail "$("$ROOT/build/tests/bare_barrier" "$WORK/log" "$1")"; }

bench_barrier() {
  build release bare_barrier
  figures "barrier, p50 (ms)" "barrier, p99 (ms)"
  measure weir time_barrier cluster 100
  measure "weir embedded" time_barrier embedded 100
  measure_orchestrators barrier 100 '.p50_ms, .p99_ms'
  measure machine time_bare_barrier 100
}

time_cold_start() {
  local began ended
  use_project orchestration
  began=$EPOCHREALTIME
  if [[ $1 == cluster ]]; then
    launch_master
    launch_agent
  fi
  quietly weir run chain -p n=1
  ended=$EPOCHREALTIME
  expect_children chain 1
  calculate "$ended - $began"
}

time_idle() {
  time_cold_start cluster >"$WORK/seconds"
  sleep 5
  echo "$(<"$WORK/seconds") $(servers_pss)"
}

bench_idle() {
  figures "cold start (s)" "idle memory, PSS (MB)"
  measure weir time_idle
  measure_orchestrators idle 5 '.seconds, .pss_mb'
  figures "cold start (s)"
  measure "weir embedded" time_cold_start embedded
}
