// The messages of proto/weir/v1/analysis.proto.
import type { Status } from "./types";

export interface Timed {
  id: number;
  name: string;
  seconds: number;
}

export interface TimeSplit {
  work_seconds: number;
  queued_seconds: number;
  barrier_seconds: number;
}

export interface Stretch extends Timed, TimeSplit {
  depth: number;
  started_at: string;
  ended_at: string;
}

export interface Pace extends Timed {
  scenario: string | null;
  status: Status;
  usual_seconds: number | null;
  runs: number;
  regressed: boolean;
}

export interface Bottleneck extends Timed {
  step: string;
  rows_written: number;
  rows_per_second: number;
  bottleneck: string | null;
  advice: string | null;
  critical: boolean;
}

export interface UnbalancedGroup {
  id: number;
  name: string;
  step: string;
  children: number;
  slowest_id: number;
  slowest_name: string;
  slowest_seconds: number;
  mean_seconds: number;
}

export interface Analysis extends Timed, TimeSplit {
  sessions: number;
  queued_long: boolean;
  critical_path: Stretch[];
  slack: (Timed & { slack_seconds: number })[];
  serial_chains: (Timed & { steps: string[]; saving_seconds: number })[];
  unbalanced_groups: UnbalancedGroup[];
  bottlenecks: Bottleneck[];
  regressions: Pace[];
  truncated: boolean;
}

export interface Comparison {
  first: Timed;
  second: Timed;
  rows: {
    path: string;
    first_seconds: number | null;
    second_seconds: number | null;
    change_seconds: number;
    first_rows: number | null;
    second_rows: number | null;
  }[];
  truncated: boolean;
}

export interface LongRunners {
  longest: Pace[];
  regressions: Pace[];
}
