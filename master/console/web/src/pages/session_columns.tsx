// Columns that several tables of sessions share.
import type { Pace } from "../api/analysis";
import type { Session } from "../api/types";
import { counted, duration, NONE, printable } from "../lib/format";
import { childCount, isLive, waitOf } from "../lib/sessions";
import { Badge, FailedBelow } from "../ui/status";
import type { Column } from "../ui/table";
import { Elapsed, Meter, Moment, SessionLink } from "../ui/values";

export function ChildMeter({ session }: { session: Session }) {
  const total = childCount(session);
  if (total === 0) return null;
  const counts = Object.entries(session.child_counts ?? {})
    .filter(([, size]) => size > 0)
    .reverse();
  return (
    <Meter
      parts={counts.map(([status, size]) => [`fill-${status}`, size])}
      whole={total}
      label={`${counted(total, "child", "children")}: ${counts.map(([status, size]) => `${size} ${status}`).join(", ")}`}
    />
  );
}

/** Why it waits, or how it went wrong. */
export function remarkOn(session: Session): string | null {
  const wait = waitOf(session);
  return wait ? `Waiting for ${wait}` : session.error && printable(session.error);
}

export const SESSION_COLUMNS: Column<Session>[] = [
  {
    title: "Session",
    look: "grow",
    cell: (session) => (
      <>
        <div class="line">
          <SessionLink to={session} />
          <FailedBelow session={session} />
        </div>
        {isLive(session.status) && <small class="breaks">{remarkOn(session)}</small>}
      </>
    ),
  },
  { title: "Children", look: "wide", cell: (session) => <ChildMeter session={session} /> },
  { title: "Started", look: "wide", cell: (session) => <Moment at={session.created_at} /> },
  { title: "Duration", look: "number", cell: (session) => <Elapsed run={session} /> },
];

function Ratio({ pace }: { pace: Pace }) {
  if (!pace.usual_seconds) return <>{NONE}</>;
  const ratio = pace.seconds / pace.usual_seconds;
  return <Badge tone={pace.regressed ? "warning" : undefined}>{ratio.toFixed(1)}×</Badge>;
}

export const PACE_COLUMNS: Column<Pace>[] = [
  { title: "Session", look: "grow", cell: (pace) => <SessionLink to={pace} tab="analysis" /> },
  { title: "Earlier runs", look: "number wide", cell: (pace) => pace.runs || NONE },
  { title: "Usually", look: "number wide", cell: (pace) => duration(pace.usual_seconds) },
  { title: "This run", look: "number", cell: (pace) => duration(pace.seconds) },
  { title: "Ratio", look: "number", cell: (pace) => <Ratio pace={pace} /> },
];
