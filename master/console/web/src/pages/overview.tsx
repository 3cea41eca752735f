import { account } from "../api/client";
import type { Overview, Schedule, Session } from "../api/types";
import { useApi } from "../api/use_api";
import { useStore } from "../lib/store";
import { Message } from "../ui/message";
import { Card, Page, Tile, Tiles } from "../ui/page";
import { Empty, Loaded } from "../ui/states";
import { FailedBelow } from "../ui/status";
import { type Column, Table } from "../ui/table";
import { Moment, Relative, ScenarioLink, SessionLink } from "../ui/values";
import { NeedsMaster } from "./schedules";
import { RestartButton } from "./session/commands";
import { SESSION_COLUMNS } from "./session_columns";

function Failure({ session }: { session: Session }) {
  return (
    <>
      <div class="line wrap">
        <SessionLink to={session} />
        <FailedBelow session={session} />
        <span class="muted">
          <Relative at={session.ended_at ?? session.created_at} />
        </span>
        <div class="actions">
          {session.status === "failed" ? (
            <RestartButton session={session} />
          ) : (
            <a class="button" href={`/sessions/${session.id}`}>
              See why
            </a>
          )}
        </div>
      </div>
      {session.error && (
        <pre class="excerpt">
          <Message text={session.error} />
        </pre>
      )}
    </>
  );
}

const FAILED_COLUMNS: Column<Session>[] = [
  { title: "Session", look: "grow", cell: (session) => <Failure session={session} /> },
];

const LATE_COLUMNS: Column<Schedule>[] = [
  { title: "Schedule", look: "grow", cell: (schedule) => schedule.name },
  { title: "Was due", look: "wide", cell: (schedule) => <Moment at={schedule.last_due} /> },
  {
    title: "Session",
    cell: ({ last_session: id, scenario }) =>
      id > 0 ? <SessionLink to={{ id, name: scenario }} /> : "none started",
  },
];

const DUE_COLUMNS: Column<Schedule>[] = [
  {
    title: "Schedule",
    look: "grow",
    cell: (schedule) => <span class="clip">{schedule.name}</span>,
  },
  { title: "Scenario", cell: (schedule) => <ScenarioLink name={schedule.scenario} /> },
  { title: "Due", look: "number", cell: (schedule) => <Relative at={schedule.next} /> },
];

function Lists({
  overview: { failed, late, running, due, agents, limit },
  recent,
}: {
  overview: Overview;
  recent: Session[];
}) {
  const embedded = useStore(account)?.embedded;
  const tally = ({ length }: unknown[]) => (length < limit ? String(length) : `${limit}+`);
  const online = agents.filter((agent) => agent.status === "online").length;
  const absent = online === 0 || agents.some((agent) => agent.status === "lost");
  return (
    <>
      <Tiles>
        <Tile
          label="Failures in 24 hours"
          value={tally(failed)}
          tone={failed.length > 0 && "failed"}
          href="/sessions?status=failed&view=trees"
        />
        <Tile
          label="Late"
          value={tally(late)}
          tone={late.length > 0 && "warning"}
          href="/schedules"
        />
        <Tile
          label="Running"
          value={tally(running)}
          href="/sessions?status=running&status=queued&view=trees"
        />
        <Tile
          label="Agents online"
          value={`${online} of ${agents.length}`}
          tone={absent && "warning"}
          href="/agents"
        />
      </Tiles>
      <Card title="Failed">
        <div class="headless">
          <Table
            rows={failed}
            columns={FAILED_COLUMNS}
            keyOf={(row) => row.id}
            first={5}
            empty={<Empty title="Nothing has failed in the last 24 hours" />}
          />
        </div>
      </Card>
      {late.length > 0 && (
        <Card title="Late">
          <Table rows={late} columns={LATE_COLUMNS} first={5} />
        </Card>
      )}
      <div class="columns">
        <Card title="Running now">
          <Table
            rows={running}
            columns={SESSION_COLUMNS.filter(({ title }) => title !== "Started")}
            keyOf={(row) => row.id}
            first={8}
            empty={
              <Empty title="Nothing is running">
                Start a <a href="/scenarios">scenario</a>.
              </Empty>
            }
          />
        </Card>
        <Card title="Due next" aside={<a href="/schedules">All schedules</a>}>
          <Table
            rows={embedded ? [] : due}
            columns={DUE_COLUMNS}
            first={5}
            empty={
              <Empty title="Nothing is due">
                {embedded ? (
                  <NeedsMaster />
                ) : (
                  <>
                    Schedules are declared in <code>weir.yaml</code>.
                  </>
                )}
              </Empty>
            }
          />
        </Card>
      </div>
      {recent.length > 0 && (
        <Card title="Latest runs" aside={<a href="/sessions">All sessions</a>}>
          <Table rows={recent} columns={SESSION_COLUMNS} keyOf={(row) => row.id} />
        </Card>
      )}
    </>
  );
}

export function OverviewPage() {
  const overview = useApi<Overview>("/overview");
  const recent = useApi<Session[]>("/sessions?parent=0&limit=8");
  return (
    <Page title="Overview">
      {useStore(account)?.project === null && (
        <p class="notice tone-running">
          This master has no project yet. Run <code>weir publish</code> in your project's folder.
        </p>
      )}
      <Loaded from={overview}>
        {(data) => <Lists overview={data} recent={recent.data ?? []} />}
      </Loaded>
    </Page>
  );
}
