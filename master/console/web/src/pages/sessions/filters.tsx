// The filters of a list of sessions, which stand in the address.
import { STATUSES } from "../../api/types";
import { setQuery, useQuery, withQuery } from "../../lib/router";
import { Icon } from "../../ui/icon";

export const FILTERS = ["status", "name", "keyword", "agent", "scenario", "from", "to"];

/** The start of a local day, or of a later one. */
function midnight(date: string | null, daysLater: number): string | null {
  const time = new Date(`${date ?? ""}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return Number.isNaN(time.getTime()) ? null : time.toISOString();
}

/** The address's filters, as the master takes them. */
export function sessionQuery(address: URLSearchParams, parent: number | null): string {
  const name = address.get("name")?.trim();
  return withQuery("", {
    parent,
    status: address.getAll("status"),
    name: name && (name.includes("%") ? name : `%${name}%`),
    keyword: address.get("keyword")?.trim(),
    agent: address.get("agent")?.trim(),
    scenario: address.get("scenario"),
    since: midnight(address.get("from"), 0),
    before: midnight(address.get("to"), 1),
  });
}

export function StatusFilter() {
  const chosen = useQuery().getAll("status");
  return (
    <div class="chips" role="group" aria-label="Status">
      {STATUSES.map((status) => {
        const on = chosen.includes(status);
        const others = chosen.filter((one) => one !== status);
        return (
          <button
            key={status}
            aria-pressed={on}
            onClick={() => setQuery({ status: on ? others : [...others, status] })}
          >
            <span class={`mark tone-${status}`}>
              <Icon name={status} />
            </span>
            {status}
          </button>
        );
      })}
    </div>
  );
}

export function DateFilter({ name, label }: { name: string; label: string }) {
  return (
    <label class="line muted">
      {label}
      <input
        type="date"
        value={useQuery().get(name) ?? ""}
        onChange={(event) => setQuery({ [name]: event.currentTarget.value })}
      />
    </label>
  );
}
