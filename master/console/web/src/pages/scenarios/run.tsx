// The form that starts a session.
import { useMemo } from "preact/hooks";
import { account, post } from "../../api/client";
import type { Parameter, Scenario, Value } from "../../api/types";
import { valueText } from "../../lib/format";
import { navigate, path, useQuery } from "../../lib/router";
import { CommandForm } from "../../ui/commands";
import { Field, Options, textOf } from "../../ui/fields";
import { Card, Page } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { type Settings, useSettings } from "../session/details";
import { useScenario, VersionPicker } from "./version";

const EXAMPLES: Record<string, string | undefined> = {
  list: "One item a line",
  timestamp: "2027-01-31 08:00:00",
};

const editable = (value: Value) =>
  Array.isArray(value) ? value.map(valueText).join("\n") : String(value ?? "");

/** An earlier NULL is a value too. */
const startingValue = ({ name, default: usual }: Parameter, earlier: Settings["params"]) =>
  Object.hasOwn(earlier, name) ? (earlier[name] ?? null) : usual;

function ParameterField({ parameter, value }: { parameter: Parameter; value: Value }) {
  const { name, type, values, description, required } = parameter;
  const text = editable(value);
  const choices =
    type === "bool" ? ["true", "false"] : type === "list" ? [] : values.map(valueText);
  const common = { name: `param ${name}`, required };
  const typed = { ...common, defaultValue: text, placeholder: EXAMPLES[type ?? ""] };

  function control() {
    if (choices.length > 0) {
      return (
        <select {...common}>
          {!choices.includes(text) && <option value="">Choose…</option>}
          <Options values={choices} chosen={text} />
        </select>
      );
    }
    if (type === "list" || text.includes("\n")) return <textarea {...typed} rows={3} />;
    // A default such as ${today} is no date.
    if (type === "date" && /^(\d{4}-\d\d-\d\d)?$/.test(text))
      return <input {...typed} type="date" />;
    return <input {...typed} autocomplete="off" />;
  }

  const hint = [type ?? "text", required && "required", description].filter(Boolean).join(" · ");
  return (
    <Field label={name} hint={hint}>
      {control()}
    </Field>
  );
}

/** What was left as it was is sent as it was, and a default is left to the master. */
function paramsOf(
  fields: FormData,
  declared: Parameter[],
  earlier: Settings["params"],
): Settings["params"] {
  const params = { ...earlier };
  for (const parameter of declared) {
    const { name, type } = parameter;
    const text = textOf(fields, `param ${name}`).replaceAll("\r\n", "\n");
    if (text !== editable(startingValue(parameter, earlier)))
      params[name] = type === "list" ? text.split("\n").filter(Boolean) : text;
  }
  return params;
}

function RunForm({ scenario, like }: { scenario: Scenario; like?: Settings }) {
  const { summary, definition } = scenario;
  const query = useQuery();
  const contexts = account.value?.contexts ?? [];
  const earlier = like?.params ?? {};
  // Sending the form again after a lost answer starts no second session.
  const requestId = useMemo(
    () => `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`,
    [],
  );

  async function send(fields: FormData) {
    const texts = ["context", "today", "name", "agent"].map((name): [string, string] => [
      name,
      textOf(fields, name).trim(),
    ]);
    const { id } = await post<{ id: number }>("/sessions", {
      ...Object.fromEntries(texts.filter(([, text]) => text !== "")),
      ...(query.has("version") && { version: scenario.version }),
      scenario: summary.name,
      params: paramsOf(fields, definition.params, earlier),
      full_refresh: fields.has("full_refresh"),
      request_id: requestId,
    });
    navigate(`/sessions/${id}`);
  }

  const inherited = Object.entries(earlier).filter(
    ([name]) => !definition.params.some((parameter) => parameter.name === name),
  );
  return (
    <CommandForm verb="Start" send={send}>
      {!summary.enabled && (
        <p class="notice tone-warning">This scenario is disabled. Enable it on its page first.</p>
      )}
      {definition.params.length === 0 && <p class="muted">It takes no parameters.</p>}
      {definition.params.map((parameter) => (
        <ParameterField
          key={parameter.name}
          parameter={parameter}
          value={startingValue(parameter, earlier)}
        />
      ))}
      {inherited.length > 0 && (
        <p class="muted breaks">
          As before: {inherited.map(([name, value]) => `${name} = ${valueText(value)}`).join("; ")}
        </p>
      )}
      {contexts.length > 0 && (
        <Field label="Context">
          <select name="context">
            <option value="">Default</option>
            <Options values={contexts} chosen={like?.context ?? query.get("context")} />
          </select>
        </Field>
      )}
      <div class="fields apart">
        <Field label="Today" hint="The value of ${today}">
          <input type="date" name="today" defaultValue={like?.today ?? ""} />
        </Field>
        <Field label="Session name" hint="Default: the scenario's">
          <input name="name" autocomplete="off" />
        </Field>
        <Field label="Agent" hint="A name, or labels: k=v,k=v">
          <input name="agent" autocomplete="off" />
        </Field>
      </div>
      <label class="choice">
        <input type="checkbox" name="full_refresh" />
        <span>
          Full refresh
          <small>Ignore the marks of incremental loads.</small>
        </span>
      </label>
    </CommandForm>
  );
}

export function RunPage({ name }: { name: string }) {
  const answer = useScenario(name);
  const likeId = Number(useQuery().get("like")) || null;
  const like = useSettings(likeId);
  return (
    <div class="narrow stack">
      <Page
        title={`Run ${name}`}
        trail={[
          ["Scenarios", "/scenarios"],
          [name, path`/scenarios/${name}`],
        ]}
        about={
          likeId
            ? `A new session, with the parameters and date of #${likeId}.`
            : answer.data?.summary.description
        }
        actions={answer.data && <VersionPicker scenario={answer.data} />}
      >
        <Card>
          <div class="body">
            <Loaded from={answer}>
              {(scenario) =>
                likeId ? (
                  <Loaded from={like}>
                    {(settings) => <RunForm scenario={scenario} like={settings} />}
                  </Loaded>
                ) : (
                  <RunForm scenario={scenario} />
                )
              }
            </Loaded>
          </div>
        </Card>
      </Page>
    </div>
  );
}
