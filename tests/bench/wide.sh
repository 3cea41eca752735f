# Shapes of work that nothing was tuned to. Each has two sizes, a factor of ten apart, and is timed
# for each unit of work: the two figures differ if the cost grows faster than the work.
# shellcheck shell=bash

workload conditions "1,000 and 10,000 async children whose step has an \`if\`"
workload deep "5 and 50 trees that are 60 deep"
workload catalogue "validate, publish and run a project of 500 and of 5,000 scenarios"
workload appends "1,000 and 10,000 loads of one row into one PostgreSQL table"
workload far "a chain and a fan-out on an agent that is 20 ms away, there and back"

bench_conditions() {
  local n
  for n in 1000 10000; do
    figures "$n children with an if (ms a child)"
    measure_children choices "$n" '.seconds * 1000 / .n'
  done
}

bench_deep() {
  local n
  # shellcheck disable=SC2034 # time_children reads it.
  WARM_UP=1
  for n in 5 50; do
    figures "$n trees of depth 60 (ms a session)"
    measure_children forest "$n" '.seconds * 1000 / .n / 60'
  done
}

time_catalogue() {
  local i checked published
  use_orchestration cluster
  for ((i = 0; i < $1; i++)); do
    echo "{keywords: [many], steps: [log: $i, start: note]}" >"$WORK/project/scenarios/s$i.yaml"
  done
  echo "steps: [start: {keyword: many, mode: async}, wait]" >"$WORK/project/scenarios/all.yaml"
  checked=$(seconds weir validate)
  published=$(seconds weir publish)
  calculate "[$checked, $published, $(seconds weir run all)] | map(. * 1000 / $1)" | jq -r @tsv
  expect_children all "$1"
}

bench_catalogue() {
  local n
  for n in 500 5000; do
    figures "validate $n scenarios (ms each)" "publish $n scenarios (ms each)" \
      "run $n scenarios (ms each)"
    measure weir time_catalogue "$n"
  done
}

bench_appends() {
  local n
  start_postgres
  for n in 1000 10000; do
    figures "$n appends of one row (ms a load)"
    measure weir time_appends "$n"
  done
}

# launch_delay PORT TARGET_PORT MILLISECONDS: a relay that holds bytes back that long each way.
launch_delay() {
  launch delay node "$ROOT/tests/bench/wide/delay.mjs" "$@"
  await is_listening "$1"
}

time_far() {
  local port chain fanout
  use_project orchestration
  launch_master
  port=$(free_port)
  launch_delay "$port" "${WEIR_MASTER##*:}" 10
  launch_agent --master "127.0.0.1:$port" --slots "$SLOTS"
  await agent_is_online
  chain=$(seconds weir run chain -p n=100)
  fanout=$(seconds weir run fanout -p n=10000)
  expect_children chain 100
  expect_children fanout 10000
  echo "$(calculate "$chain * 10") $(calculate "10000 / $fanout")"
}

bench_far() {
  figures "sync children, 20 ms away (ms a child)" "async children, 20 ms away (children/s)"
  measure weir time_far
}
