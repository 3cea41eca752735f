import type { Tree } from "../../api/types";
import { useApi } from "../../api/use_api";
import { count } from "../../lib/format";
import { path, withQuery } from "../../lib/router";
import { canRestart, childCount, isLive } from "../../lib/sessions";
import { Page } from "../../ui/page";
import { Loading, Trouble } from "../../ui/states";
import { FailedBelow, StatusBadge } from "../../ui/status";
import { Elapsed, Facts, Moment, ScenarioLink } from "../../ui/values";
import { AnalysisTab } from "./analysis";
import { ChildrenTab } from "./children";
import { RestartButton, StopButton } from "./commands";
import { CompareTab } from "./compare";
import { DetailsTab } from "./details";
import { LogTab } from "./log";
import { Reasons } from "./reasons";
import { StepsTab } from "./steps";
import { TimelineTab } from "./timeline";

const TREE_SIZE = 300;

const TABS = [
  { slug: "", title: "Timeline", Content: TimelineTab },
  { slug: "steps", title: "Steps", Content: StepsTab },
  { slug: "log", title: "Log", Content: LogTab },
  { slug: "children", title: "Children", Content: ChildrenTab },
  { slug: "analysis", title: "Analysis", Content: AnalysisTab },
  { slug: "compare", title: "Compare", Content: CompareTab },
  { slug: "details", title: "Parameters", Content: DetailsTab },
];

function Actions({ tree }: { tree: Tree }) {
  if (isLive(tree.status)) return <StopButton session={tree} />;
  // An entry of a `parallel` has its parent's scenario, and is only a part of it.
  const mayBeEntry = tree.mode === "sync" && tree.name !== tree.scenario;
  return (
    <>
      {tree.scenario && !mayBeEntry && (
        <a
          class="button"
          href={withQuery(path`/scenarios/${tree.scenario}/run`, { like: tree.id })}
        >
          Run again…
        </a>
      )}
      {canRestart(tree.status) && <RestartButton session={tree} look="primary" />}
    </>
  );
}

function trailOf({ root_id: root, parent_id: parent }: Tree): [string, string][] {
  const trail: [string, string][] = [["Sessions", "/sessions"]];
  if (parent !== null && parent !== root) trail.push([`Root #${root}`, `/sessions/${root}`]);
  if (parent !== null) trail.push([`Parent #${parent}`, `/sessions/${parent}`]);
  return trail;
}

export function SessionPage({ id, tab }: { id: string; tab: string }) {
  const { data: tree, error, retry } = useApi<Tree>(`/sessions/${id}/tree?limit=${TREE_SIZE}`);
  if (!tree) {
    return (
      <Page title={`Session ${id}`} trail={[["Sessions", "/sessions"]]}>
        {error ? <Trouble error={error} retry={retry} /> : <Loading />}
      </Page>
    );
  }
  const Content = TABS.find(({ slug }) => slug === tab)?.Content ?? TimelineTab;
  const children = childCount(tree);
  return (
    <Page
      title={`${tree.name} #${tree.id}`}
      trail={trailOf(tree)}
      badges={
        <>
          <StatusBadge status={tree.status} />
          <FailedBelow session={tree} />
        </>
      }
      actions={<Actions tree={tree} />}
      about={
        <Facts
          inline
          facts={[
            ["Scenario", tree.scenario && <ScenarioLink name={tree.scenario} />],
            [tree.started_at ? "Started" : "Created", <Moment at={tree.created_at} />],
            [tree.status === "queued" ? "Queued" : "Duration", <Elapsed run={tree} />],
            ["By", tree.started_by],
            ["Context", tree.context],
            ["Agent", tree.agent],
            ["Restarts", tree.restarts > 0 && tree.restarts],
          ]}
        />
      }
    >
      <Reasons tree={tree} />
      <nav class="tabs" aria-label="Views of the session">
        {TABS.filter(({ slug }) => slug !== "children" || children > 0).map(({ slug, title }) => (
          <a
            key={slug}
            href={`/sessions/${id}${slug && `/${slug}`}`}
            aria-current={slug === tab ? "page" : undefined}
          >
            {title}
            {slug === "children" && <span class="id"> {count(children)}</span>}
          </a>
        ))}
      </nav>
      <Content tree={tree} />
    </Page>
  );
}
