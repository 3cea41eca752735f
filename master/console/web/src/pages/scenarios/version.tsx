// Which version of a scenario a page shows.
import type { Scenario } from "../../api/types";
import { type Answer, useApi } from "../../api/use_api";
import { path, setQuery, useQuery, withQuery } from "../../lib/router";

/** The scenario in the version and context that the address names. */
export function useScenario(name: string): Answer<Scenario> {
  const query = useQuery();
  return useApi(
    withQuery(path`/scenarios/${name}`, {
      version: query.get("version"),
      context: query.get("context"),
    }),
    { exact: true },
  );
}

export function VersionPicker({ scenario: { summary, version } }: { scenario: Scenario }) {
  return (
    <select
      aria-label="Version"
      value={version}
      onChange={({ currentTarget: { value } }) =>
        setQuery({ version: value === summary.version ? null : value })
      }
    >
      {summary.versions.toReversed().map((one) => (
        <option key={one} value={one}>
          Version {one}
          {one === summary.version && " (newest)"}
        </option>
      ))}
    </select>
  );
}
