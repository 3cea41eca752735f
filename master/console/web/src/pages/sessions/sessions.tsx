import { hereWith, setQuery, useQuery } from "../../lib/router";
import { QueryInput } from "../../ui/fields";
import { Card, Page } from "../../ui/page";
import { Empty } from "../../ui/states";
import { DateFilter, FILTERS, sessionQuery, StatusFilter } from "./filters";
import { SessionList } from "./session_list";

function NoSessions({ filtered, trees }: { filtered: boolean; trees: boolean }) {
  if (!filtered) {
    return (
      <Empty title="Nothing has run yet">
        Start a <a href="/scenarios">scenario</a>, or run <code>weir run NAME</code>.
      </Empty>
    );
  }
  return (
    <Empty title={trees ? "No root session matches" : "No session matches"}>
      {trees ? (
        <a href={hereWith({ view: "flat" })}>Look among children too</a>
      ) : (
        <a href="/sessions">Show all sessions</a>
      )}
    </Empty>
  );
}

export function SessionsPage() {
  const address = useQuery();
  const filtered = FILTERS.some((name) => address.has(name));
  const trees = (address.get("view") ?? (filtered ? "flat" : "trees")) === "trees";
  const query = sessionQuery(address, trees ? 0 : null);
  const scenario = address.get("scenario");
  const id = /^#?(\d+)$/.exec(address.get("name")?.trim() ?? "")?.[1];
  return (
    <Page
      title="Sessions"
      actions={
        <div class="segments" role="group" aria-label="View">
          <button aria-pressed={trees} onClick={() => setQuery({ view: "trees" })}>
            Trees
          </button>
          <button aria-pressed={!trees} onClick={() => setQuery({ view: "flat" })}>
            Flat
          </button>
        </div>
      }
    >
      <div class="toolbar">
        <QueryInput name="name" label="Name" />
        <QueryInput name="keyword" label="Keyword" />
        <QueryInput name="agent" label="Agent" />
        <DateFilter name="from" label="From" />
        <DateFilter name="to" label="To" />
      </div>
      <div class="toolbar">
        <StatusFilter />
        {scenario && <span class="muted">Scenario: {scenario}</span>}
        {id && <a href={`/sessions/${id}`}>Open session #{id}</a>}
        {filtered && <a href="/sessions">Clear filters</a>}
      </div>
      <Card>
        <SessionList
          key={query}
          query={query}
          trees={trees}
          empty={<NoSessions filtered={filtered} trees={trees} />}
        />
      </Card>
    </Page>
  );
}
