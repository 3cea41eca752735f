// The console's sections, and which page an address shows.
import type { ComponentChildren } from "preact";
import { AgentsPage } from "../pages/agents";
import { CachesPage } from "../pages/caches";
import { LongRunnersPage } from "../pages/long_runners";
import { OverviewPage } from "../pages/overview";
import { ReportsPage } from "../pages/reports/reports";
import { RunPage } from "../pages/scenarios/run";
import { ScenarioPage } from "../pages/scenarios/scenario";
import { ScenariosPage } from "../pages/scenarios/scenarios";
import { SchedulesPage } from "../pages/schedules";
import { SessionPage } from "../pages/session/session";
import { SessionsPage } from "../pages/sessions/sessions";
import type { IconName } from "../ui/icon";
import { Page } from "../ui/page";
import { Empty } from "../ui/states";

/** `key` follows `g` on the keyboard. */
export const SECTIONS: { href: string; title: string; icon: IconName; key: string }[] = [
  { href: "/", title: "Overview", icon: "overview", key: "o" },
  { href: "/sessions", title: "Sessions", icon: "sessions", key: "s" },
  { href: "/scenarios", title: "Scenarios", icon: "scenarios", key: "c" },
  { href: "/long-runners", title: "Long-runners", icon: "slow", key: "l" },
  { href: "/schedules", title: "Schedules", icon: "schedules", key: "d" },
  { href: "/agents", title: "Agents", icon: "agents", key: "a" },
  { href: "/caches", title: "Caches", icon: "caches", key: "h" },
  { href: "/reports", title: "Reports", icon: "reports", key: "r" },
];

const ROUTES: [RegExp, (name: string, rest: string) => ComponentChildren][] = [
  [/^$/, () => <OverviewPage />],
  [/^\/sessions$/, () => <SessionsPage />],
  [
    /^\/sessions\/(\d+)(?:\/(steps|log|children|analysis|compare|details))?$/,
    (id, tab) => <SessionPage key={id} id={id} tab={tab} />,
  ],
  [/^\/scenarios$/, () => <ScenariosPage />],
  [/^\/scenarios\/([^/]+)$/, (name) => <ScenarioPage key={name} name={name} />],
  [/^\/scenarios\/([^/]+)\/run$/, (name) => <RunPage key={name} name={name} />],
  [/^\/long-runners$/, () => <LongRunnersPage />],
  [/^\/schedules$/, () => <SchedulesPage />],
  [/^\/agents$/, () => <AgentsPage />],
  [/^\/caches$/, () => <CachesPage />],
  [/^\/reports(?:\/([^/]+))?$/, (name) => <ReportsPage name={name} />],
];

function decode(part = ""): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function pageAt(pathname: string): ComponentChildren {
  for (const [pattern, page] of ROUTES) {
    const match = pattern.exec(pathname.replace(/\/$/, ""));
    if (match) return page(decode(match[1]), match[2] ?? "");
  }
  return (
    <Page title="Not found">
      <Empty title="There is no page at this address">
        Check the link, or go to the <a href="/">overview</a>.
      </Empty>
    </Page>
  );
}
