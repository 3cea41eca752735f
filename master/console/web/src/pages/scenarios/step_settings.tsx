import type { Step } from "../../api/types";
import { bytes, duration } from "../../lib/format";
import { Card } from "../../ui/page";
import { Facts, ScenarioLink } from "../../ui/values";
import { verbOf } from "./step_plan";

// The graph shows nested steps, and the reader works out the other two.
const LEFT_OUT = new Set(["steps", "has_templates", "late_fields"]);
// Any other flag is false unless it is written.
const TRUE_BY_DEFAULT = new Set(["transaction", "header"]);
const DURATIONS = new Set(["timeout", "sleep", "delay", "every", "max_age", "stable_for"]);
const SIZES = new Set(["buffer"]);
// Their keys are the project's own names, so the sets above say nothing of them.
const MAPPINGS = new Set(["params", "types", "default", "match", "take"]);

function withUnit(key: string, text: string): string {
  if (DURATIONS.has(key)) return duration(Number(text));
  return SIZES.has(key) ? bytes(Number(text)) : text;
}

/** The settings that are there, by their paths, such as `from.file`. */
function settingsOf(value: unknown, path: string[]): [string, string][] {
  const key = path.at(-1) ?? "";
  const named = path.slice(0, -1).some((part) => MAPPINGS.has(part));
  const unwritten = LEFT_OUT.has(key) || (value === false && !TRUE_BY_DEFAULT.has(key));
  if (value === null || (unwritten && !named)) return [];
  if (typeof value !== "object") {
    const text = `${value as string}`;
    return [[path.join("."), named ? text : withUnit(key, text)]];
  }
  if (Array.isArray(value) && value.every((item) => typeof item !== "object"))
    return settingsOf(value.join(", ") || null, path);
  return Object.entries(value).flatMap(([key, inner]) => settingsOf(inner, [...path, key]));
}

export function StepSettings({ step }: { step: Step }) {
  const verb = verbOf(step);
  const late = step.late_fields.map(({ text }) => text);
  const settings = settingsOf({ ...step, name: null, "set as it runs": late }, []);
  const child = step.start?.scenario;
  return (
    <Card title={`Step ${step.name}`} aside={verb}>
      <div class="body">
        {settings.length === 0 && <p class="muted">It has no settings.</p>}
        <Facts
          facts={settings.map(([name, text]) => [
            name.replace(`${verb}.`, ""),
            name === "start.scenario" && child && !child.includes("${") ? (
              <ScenarioLink name={child} />
            ) : (
              <pre class="value">{text}</pre>
            ),
          ])}
        />
      </div>
    </Card>
  );
}
