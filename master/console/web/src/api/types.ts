// The answers of the master, as docs/http.md describes them.

export const STATUSES = [
  "failed",
  "running",
  "queued",
  "warning",
  "done",
  "cancelled",
  "skipped",
] as const;
export type Status = (typeof STATUSES)[number];

export type Value = string | number | boolean | null | Value[];

export interface Me {
  name: string;
  role: "viewer" | "operator" | "admin";
  project: string | null;
  revision: number;
  embedded: boolean;
  contexts: string[];
}

export interface Session {
  id: number;
  parent_id: number | null;
  root_id: number;
  parent_step: number | null;
  name: string;
  scenario: string | null;
  version: string | null;
  revision: number;
  mode: string | null;
  status: Status;
  waiting_for: string | null;
  error: string | null;
  context: string | null;
  agent: string | null;
  keywords: string[];
  params: Record<string, Value>;
  weight: number | null;
  today: string | null;
  started_by: string | null;
  created_at: string;
  started_at: string | null;
  ended_at: string | null;
  failed_descendants: number;
  restarts: number;
  child_counts: Record<Status, number> | null;
}

export interface StepRun {
  number: number;
  name: string;
  verb: string;
  depth: number;
  status: Status;
  attempts: number;
  agent: string | null;
  started_at: string | null;
  ended_at: string | null;
  queued_seconds: number;
  error: string | null;
  rows_read: number | null;
  rows_written: number | null;
  rows_rejected: number | null;
  rows_inserted: number | null;
  rows_updated: number | null;
  rows_deleted: number | null;
  rows_per_second: number | null;
  fraction: number | null;
  bottleneck: string | null;
  advice: string | null;
  exit_code: number | null;
  late_result: string | null;
  seconds: Record<string, number> | null;
  reads: string[];
  writes: string[];
}

export interface Tree extends Session {
  steps: StepRun[];
  children: Tree[];
}

export interface LogPiece {
  step_number: number;
  attempt: number;
  dropped_bytes: number;
  text: string;
}

export interface LogRange {
  pieces: LogPiece[];
  next: string;
  more: boolean;
}

export interface Agent {
  name: string;
  status: "online" | "draining" | "away" | "lost";
  labels: string[];
  slots: number;
  slots_in_use: number;
  host: string | null;
  last_seen: string | null;
}

export interface Schedule {
  name: string;
  scenario: string;
  context: string | null;
  expression: string;
  timezone: string | null;
  paused: boolean;
  next: string | null;
  last_due: string | null;
  last_session: number;
  late: boolean;
  error: string | null;
  passed_over_count: number;
  passed_over: { first: string; last: string; count: number; reason: string }[];
}

export interface Cache {
  name: string;
  context: string | null;
  id: string;
  rows: number;
  bytes: number;
  age_seconds: number;
  hosts: string[];
  hits: number;
  misses: number;
  in_use: boolean;
}

export interface Overview {
  failed: Session[];
  running: Session[];
  late: Schedule[];
  due: Schedule[];
  agents: Agent[];
  /** Where the lists of sessions and schedules are cut. */
  limit: number;
}

export interface Parameter {
  name: string;
  type: string | null;
  default: Value;
  required: boolean;
  values: Value[];
  description: string | null;
}

export interface ScenarioSummary {
  name: string;
  version: string;
  description: string | null;
  keywords: string[];
  enabled: boolean;
  versions: string[];
  params: Parameter[];
}

export interface Step {
  name: string;
  if: string | null;
  next: string | null;
  on_error: string | null;
  needs: string[];
  parallel: { steps: Step[] } | null;
  steps: { steps: Step[] } | null;
  start: { scenario: string | null; keyword: string | null } | null;
  late_fields: { text: string }[];
  [other: string]: unknown;
}

export interface Definition {
  params: Parameter[];
  steps: Step[];
  on_failure: Step[];
  finally: Step[];
}

export interface Scenario {
  summary: ScenarioSummary;
  version: string;
  published_at: string;
  published_by: string;
  definition: Definition;
}

export interface Cube {
  name: string;
  connection: string;
  table: string;
  dimensions: { name: string }[];
  measures: Record<string, string>;
}

/** Read with `exact`, so its numbers are text. */
export interface Report {
  columns: { name: string; kind: string }[];
  rows: (string | boolean | null)[][];
  truncated: boolean;
  note: string | null;
}
