import { useMemo } from "preact/hooks";
import type { Parameter, Scenario } from "../../api/types";
import { valueText } from "../../lib/format";
import { path, useQuery, withQuery } from "../../lib/router";
import { Switch } from "../../ui/commands";
import { ContextPicker } from "../../ui/fields";
import { Icon } from "../../ui/icon";
import { Card, Page } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Badge, Tags } from "../../ui/status";
import { type Column, Table } from "../../ui/table";
import { Moment } from "../../ui/values";
import { DurationChart, RunGrid, useRuns } from "./runs";
import { StepGraph } from "./step_graph";
import { ownSteps, StepPlan } from "./step_plan";
import { StepSettings } from "./step_settings";
import { useScenario, VersionPicker } from "./version";

const GRID_RUNS = 14;
const GRID_STEPS = 40;

const PARAMETER_COLUMNS: Column<Parameter>[] = [
  {
    title: "Name",
    look: "grow",
    cell: ({ name, description }) => (
      <>
        <span class="name">{name}</span>
        <small>{description}</small>
      </>
    ),
  },
  { title: "Type", cell: (parameter) => parameter.type ?? "text" },
  {
    title: "Default",
    cell: (parameter) => (
      <span class="clip short">
        {parameter.required ? "required" : valueText(parameter.default)}
      </span>
    ),
  },
];

function History({ scenario: { summary, definition } }: { scenario: Scenario }) {
  const steps = ownSteps([...definition.steps, ...definition.on_failure, ...definition.finally]);
  const rows = [...new Map(steps.map((step) => [step.name, step])).values()].slice(0, GRID_STEPS);
  return (
    <Loaded from={useRuns(summary.name, 50, true)}>
      {(runs) =>
        runs.length === 0 ? (
          <Card>
            <Empty title="It has not run yet">
              Once it has, its runs and their durations stand here.
            </Empty>
          </Card>
        ) : (
          <div class="columns even">
            <Card
              title="Latest runs"
              aside={
                <a href={withQuery("/sessions", { scenario: summary.name })}>All its sessions</a>
              }
            >
              <RunGrid runs={runs.slice(-GRID_RUNS)} steps={rows} />
            </Card>
            <Card title="Duration">
              <DurationChart runs={runs} />
            </Card>
          </div>
        )
      }
    </Loaded>
  );
}

function Steps({ scenario: { definition, version } }: { scenario: Scenario }) {
  const plan = useMemo(() => new StepPlan(definition), [version, JSON.stringify(definition)]);
  const wanted = useQuery().get("step");
  const chosen =
    plan.nodes.find((node) => node.id === wanted) ?? plan.nodes.find((node) => node.step);
  return (
    <div class="columns">
      <Card
        title="Steps"
        aside={
          plan.edges.some(({ kind }) => kind !== "next") &&
          "Dashed: if skipped, or in red on an error"
        }
      >
        <StepGraph plan={plan} chosen={chosen} />
      </Card>
      <div class="stack">
        {chosen?.step && <StepSettings step={chosen.step} />}
        {definition.params.length > 0 && (
          <Card title="Parameters">
            <Table rows={definition.params} columns={PARAMETER_COLUMNS} />
          </Card>
        )}
      </div>
    </div>
  );
}

function Actions({ scenario }: { scenario: Scenario }) {
  const { name, enabled } = scenario.summary;
  const query = useQuery();
  const context = query.get("context");
  const verb = enabled ? "disable" : "enable";
  return (
    <>
      <ContextPicker />
      <VersionPicker scenario={scenario} />
      <Switch
        path={path`/scenarios/${name}/${verb}`}
        body={context ? { context } : {}}
        done={`${name} is ${verb}d.`}
      >
        {enabled ? "Disable" : "Enable"}
      </Switch>
      <a
        class="button primary"
        href={withQuery(path`/scenarios/${name}/run`, { context, version: query.get("version") })}
      >
        <Icon name="play" />
        Run…
      </a>
    </>
  );
}

export function ScenarioPage({ name }: { name: string }) {
  const answer = useScenario(name);
  const summary = answer.data?.summary;
  return (
    <Page
      title={name}
      trail={[["Scenarios", "/scenarios"]]}
      badges={
        <>
          {summary?.enabled === false && <Badge tone="warning">disabled</Badge>}
          <Tags words={summary?.keywords ?? []} />
        </>
      }
      about={summary?.description}
      actions={answer.data && <Actions scenario={answer.data} />}
    >
      <Loaded from={answer}>
        {(scenario) => (
          <>
            <History scenario={scenario} />
            <Steps scenario={scenario} />
            <p class="muted">
              Published by {scenario.published_by}, <Moment at={scenario.published_at} />
            </p>
          </>
        )}
      </Loaded>
    </Page>
  );
}
