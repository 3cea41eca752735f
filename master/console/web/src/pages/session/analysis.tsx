import type { Analysis, Bottleneck, Stretch, TimeSplit } from "../../api/analysis";
import type { Tree } from "../../api/types";
import { useApi } from "../../api/use_api";
import { count, counted, duration, NONE } from "../../lib/format";
import { isLive, stampOf } from "../../lib/sessions";
import { Branch } from "../../ui/branch";
import { Card, Tile, Tiles } from "../../ui/page";
import { Empty, Loaded, Prose } from "../../ui/states";
import { Badge } from "../../ui/status";
import { type Column, Table } from "../../ui/table";
import { Legend, Meter, SessionLink } from "../../ui/values";
import { PACE_COLUMNS } from "../session_columns";

function Split({ of, whole }: { of: TimeSplit; whole: number }) {
  const { work_seconds: work, queued_seconds: queued, barrier_seconds: barrier } = of;
  return (
    <Meter
      parts={[
        ["fill-critical", work],
        ["fill-queued", queued],
        ["fill-lookup", barrier],
      ]}
      whole={whole}
      label={`work ${duration(work)}, queued ${duration(queued)}, barriers ${duration(barrier)}`}
    />
  );
}

function pathColumns(path: Stretch[]): Column<Stretch>[] {
  const own = (stretch: Stretch) =>
    stretch.work_seconds + stretch.queued_seconds + stretch.barrier_seconds;
  const longest = Math.max(...path.map(own));
  return [
    {
      title: "Session",
      look: "grow",
      cell: ({ id, name, depth }) => (
        <Branch depth={depth}>
          <SessionLink to={{ id, name }} />
        </Branch>
      ),
    },
    {
      title: "Its own time",
      look: "wide long-meter",
      cell: (stretch) => <Split of={stretch} whole={longest} />,
    },
    { title: "Work", look: "number", cell: (stretch) => duration(stretch.work_seconds) },
    { title: "Queued", look: "number wide", cell: (stretch) => duration(stretch.queued_seconds) },
    {
      title: "Barriers",
      look: "number wide",
      cell: (stretch) => duration(stretch.barrier_seconds),
    },
    { title: "With children", look: "number", cell: (stretch) => duration(stretch.seconds) },
  ];
}

const LOAD_COLUMNS: Column<Bottleneck>[] = [
  {
    title: "Load",
    look: "grow",
    cell: (load) => (
      <>
        <div class="line wrap">
          <SessionLink to={load} tab="steps" />
          <span class="muted clip">{load.step}</span>
          {load.critical && <Badge tone="running">critical</Badge>}
        </div>
        <small>{load.advice && <Prose text={load.advice} />}</small>
      </>
    ),
  },
  { title: "Limited by", cell: (load) => load.bottleneck ?? NONE },
  { title: "Rows", look: "number wide", cell: (load) => count(load.rows_written) },
  { title: "Rows/s", look: "number wide", cell: (load) => count(load.rows_per_second) },
  { title: "Duration", look: "number", cell: (load) => duration(load.seconds) },
];

const SLACK_COLUMNS: Column<Analysis["slack"][number]>[] = [
  { title: "Session", look: "grow", cell: (session) => <SessionLink to={session} /> },
  { title: "Duration", look: "number", cell: (session) => duration(session.seconds) },
  { title: "Slack", look: "number", cell: (session) => duration(session.slack_seconds) },
];

function Advice({ analysis }: { analysis: Analysis }) {
  const { serial_chains: chains, unbalanced_groups: groups, queued_seconds: queued } = analysis;
  const findings = [
    analysis.queued_long && (
      <>
        <span class="name">The path was queued for {duration(queued)}</span>
        <small>
          <Prose text="Look at the agents' slots, `max_parallel`, `max_connections` and locks." />
        </small>
      </>
    ),
    ...chains.map((chain) => (
      <>
        <span class="name">Overlap steps to save {duration(chain.saving_seconds)}</span>
        <small>
          In <SessionLink to={chain} />, {chain.steps.join(", ")} ran in turn, yet none touches what
          another writes. Put them under <code>parallel</code>.
        </small>
      </>
    )),
    ...groups.map((group) => (
      <>
        <span class="name">Balance the children of step {group.step}</span>
        <small>
          <SessionLink to={{ id: group.slowest_id, name: group.slowest_name }} /> took{" "}
          {duration(group.slowest_seconds)}, and the {counted(group.children, "child", "children")}{" "}
          {duration(group.mean_seconds)} on average. Split it, or use <code>balance</code> in{" "}
          <code>for_each</code>.
        </small>
      </>
    )),
  ].filter(Boolean);
  return (
    <Card title="Advice">
      <div class="headless">
        <Table
          rows={findings}
          columns={[{ title: "Finding", look: "grow", cell: (finding) => finding }]}
          first={5}
          empty={
            <Empty title="No needless chains or unbalanced groups">
              To end sooner, shorten the work on the critical path.
            </Empty>
          }
        />
      </div>
    </Card>
  );
}

function Findings({ analysis }: { analysis: Analysis }) {
  const { critical_path: path, regressions, bottlenecks, slack } = analysis;
  return (
    <>
      <Tiles>
        <Tile label="Critical path" value={duration(analysis.seconds)} />
        <Tile label="Work" value={duration(analysis.work_seconds)} />
        <Tile label="Queued" value={duration(analysis.queued_seconds)} />
        <Tile label="Barriers" value={duration(analysis.barrier_seconds)} />
      </Tiles>
      <Advice analysis={analysis} />
      <Card
        title="Critical path"
        aside={
          <Legend
            entries={[
              ["fill-critical", "Work"],
              ["fill-queued", "Queued"],
              ["fill-lookup", "Barriers"],
            ]}
          />
        }
      >
        <Table rows={path} columns={pathColumns(path)} first={15} />
      </Card>
      {regressions.length > 0 && (
        <Card title="Slower than usual">
          <Table rows={regressions} columns={PACE_COLUMNS} first={10} />
        </Card>
      )}
      {bottlenecks.length > 0 && (
        <Card title="Loads">
          <Table rows={bottlenecks} columns={LOAD_COLUMNS} first={10} />
        </Card>
      )}
      {slack.length > 0 && (
        <Card title="Slack" aside="How much later each could have ended, and delayed nothing">
          <Table rows={slack} columns={SLACK_COLUMNS} first={10} />
        </Card>
      )}
      {analysis.truncated && (
        <p class="muted">
          Of {counted(analysis.sessions, "session")}, these lists hold those that matter most.
        </p>
      )}
    </>
  );
}

export function AnalysisTab({ tree }: { tree: Tree }) {
  const answer = useApi<Analysis>(`/sessions/${tree.id}/analysis?limit=300`, {
    live: false,
    stamp: stampOf(tree),
  });
  return (
    <>
      {isLive(tree.status) && (
        <div class="toolbar muted">
          It has not ended, so this is its time so far.{" "}
          <button onClick={answer.retry}>Refresh</button>
        </div>
      )}
      {tree.restarts > 0 && (
        <p class="muted">It was restarted, so these times include the wait for that.</p>
      )}
      <Loaded from={answer}>{(analysis) => <Findings analysis={analysis} />}</Loaded>
    </>
  );
}
