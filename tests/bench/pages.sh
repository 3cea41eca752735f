# The web console, in a real browser.
# shellcheck shell=bash
# shellcheck source=scripts/lib/node.sh
source "$ROOT/scripts/lib/node.sh"
# shellcheck source=tests/bench/lib/warehouse.sh
source "$ROOT/tests/bench/lib/warehouse.sh"

workload pages "each console page in Chromium with 1,000,000 sessions; scrolling a tree and a log"

time_pages() {
  start_long_history
  add_warehouse 100
  quietly weir publish
  quietly weir run fill
  node "$ROOT/tests/bench/console/browser.mts" "$(last_session fanout)" 100000 \
    "$(last_session loud)"
}

bench_pages() {
  command -v chromium >/dev/null || { say "Skipped pages: it needs chromium on PATH." && return; }
  use_node_packages
  figures "the slowest console page with 1,000,000 sessions, until usable (ms)" \
    "the analysis page of a tree of 100,000 (ms)" "the comparison page of two such trees (ms)" \
    "a frame while 100,000 children scroll, p95 (ms)" "a frame while a 16 MiB log scrolls, p95 (ms)"
  measure weir time_pages
}
