# A small warehouse in DuckDB, so that every step, command and page has something to work on.
# shellcheck shell=bash

# add_warehouse N: adds to a project that has the scenario `note` the connection `dw`, the cube
# `sales`, N schedules, and the scenario `fill`. That makes 100 N facts in N stores, and N / 10 caches.
add_warehouse() {
  local i
  {
    cat <<'YAML'
connections:
  dw: duckdb:dw.duckdb
cubes:
  sales:
    connection: dw
    table: sales
    time: sold_on
    dimensions: {store: {}}
    measures: {revenue: sum(amount)}
    rollups:
      sales_day: {grain: day, by: [store]}
schedules:
YAML
    for ((i = 0; i < $1; i++)); do echo "  leap$i: {scenario: note, cron: 0 0 29 2 *}"; done
  } >>"$WORK/project/weir.yaml"
  {
    cat <<YAML
steps:
  - sql:
      connection: dw
      query: >-
        create table sales as select i as id, date '2024-01-01' as sold_on, i % $1 as store,
        i as amount from range(100 * $1) t(i)
YAML
    for ((i = 0; i < $1; i += 10)); do
      echo "  - cache: {name: kept$i, from: {connection: dw, query: select 1 as id}, key: [id], max_age: 1h}"
    done
  } >"$WORK/project/scenarios/fill.yaml"
}
