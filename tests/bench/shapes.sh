# Loads of other shapes than those of loads.sh, whose functions these use. No peer runs them.
# shellcheck shell=bash

workload formats "1M rows from PostgreSQL into each format and database, and back (weir alone)"
workload shapes "formats, with 200 columns and with 13 kB texts (weir alone)"
workload modes "a merge, a history and a slice of 1M rows, and loads of one row (weir alone)"

SALES="connection: erp, table: sales"
COPY="connection: dw, table: copy"

# write_load SCENARIO FROM TO [FIELDS]: adds a load to the scenario.
write_load() {
  local file=$WORK/project/scenarios/$1.yaml
  [[ -e $file ]] || echo "steps:" >"$file"
  echo "  - load: {from: {$2}, to: {$3}, ${4:-mode: replace}}" >>"$file"
}

# Starts a cluster, and makes `copy` anew by the scenario `before`.
start_with_copy() {
  sql -d dw -c "SET client_min_messages = warning" -c "DROP TABLE IF EXISTS copy" -c CHECKPOINT
  start_cluster
  quietly weir run before
}

# time_round_trip TABLE PLACE: a file's ending, or a connection. Prints seconds there and back, and MB.
time_round_trip() {
  local place="file: stop.$2" there back
  [[ $2 != duckdb && $2 != sqlite ]] || place="connection: $2, table: stop"
  use_project loads
  write_load before "connection: erp, query: select * from $1 limit 0" "$COPY"
  write_load there "connection: erp, table: $1" "$place"
  write_load back "$place" "$COPY"
  start_with_copy
  there=$(seconds weir run there)
  back=$(seconds weir run back)
  expect "the rows' checksum" "$(checksum dw copy)" "$(checksum postgres "$1")"
  echo "$there $back $(agent_peak)"
}

# measure_round_trips TABLE PLACE...
measure_round_trips() {
  local place
  for place in "${@:2}"; do
    figures "$1 to $place (s)" "$1 from $place (s)" "$1 through $place, agent's peak memory (MB)"
    measure weir time_round_trip "$1" "$place"
  done
}

# time_change FIELDS [CONDITION]: on a table in which a tenth of the rows are missing, and a tenth
# differ. Afterwards, the rows for which the condition holds are the source's.
time_change() {
  local columns took
  use_project loads
  write_load before "connection: erp, query: 'select * from sales where id % 10 > 0'" "$COPY" "$1"
  write_load change "$SALES" "$COPY" "$1"
  start_with_copy
  sql -d dw -c "UPDATE copy SET quantity = 0 WHERE id % 10 = 1" -c "VACUUM ANALYZE copy"
  took=$(seconds weir run change)
  columns=$(sql -c "COPY (TABLE sales LIMIT 0) TO STDOUT (FORMAT csv, HEADER)")
  expect "the rows' checksum" "$(checksum dw "(SELECT $columns FROM copy WHERE ${2:-true})")" \
    "$SALES_CHECKSUM"
  echo "$took $(agent_peak)"
}

# time_appends COUNT: one child after the other appends a row. Prints milliseconds for each.
time_appends() {
  local took
  use_project loads
  write_load before "connection: erp, query: select -1 as id" "$COPY"
  start_with_copy
  took=$(seconds weir run appends -p n="$1")
  expect "the counts of rows and ids" \
    "$(sql -d dw -c "SELECT count(*), count(DISTINCT id) FROM copy")" "$(($1 + 1))|$(($1 + 1))"
  calculate "$took * 1000 / $1"
}

time_far_appends() {
  local port
  port=$(free_port)
  launch_delay "$port" "$PGPORT" 5
  PGPORT=$port time_appends 50
}

bench_formats() {
  start_sales 1000000
  measure_round_trips sales csv csv.gz csv.zst jsonl parquet duckdb sqlite
}

bench_shapes() {
  start_sales 1000000
  sql -f "$ROOT/tests/bench/loads/shapes.sql"
  measure_round_trips wide csv jsonl parquet duckdb sqlite
  measure_round_trips texts csv jsonl parquet duckdb sqlite
}

bench_modes() {
  start_sales 1000000
  load_figures "merge, 1M rows"
  measure weir time_change "mode: merge, key: [id]"
  load_figures "history, 1M rows"
  measure weir time_change "mode: history, key: [id]" is_current
  load_figures "slice, 1M rows"
  measure weir time_change "mode: replace, where: id > 0"
  figures "append of one row (ms a load)"
  measure weir time_appends 200
  figures "append of one row, the server 10 ms away (ms a load)"
  measure weir time_far_appends
}
