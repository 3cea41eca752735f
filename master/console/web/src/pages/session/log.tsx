import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { API, type ApiError, asApiError, get } from "../../api/client";
import { announceChange, changes, followed, output } from "../../api/events";
import type { LogRange, Tree } from "../../api/types";
import { bytes, counted, printable } from "../../lib/format";
import { paced } from "../../lib/paced";
import { withQuery } from "../../lib/router";
import { childCount, isLive } from "../../lib/sessions";
import { textOf, withFields } from "../../ui/fields";
import { Card } from "../../ui/page";
import { Empty, Loading, Trouble } from "../../ui/states";
import { VirtualList } from "../../ui/virtual_list";
import { type Heading, LogLines } from "./log_lines";

const ROW_HEIGHT = 20;
const FIRST_BYTES = 128 * 1024;
const LATER_BYTES = 1024 * 1024;

function useLog(id: number) {
  const lines = useMemo(() => new LogLines(), [id]);
  const [state, setState] = useState<{ more?: boolean; error?: ApiError }>({});
  useLayoutEffect(() => {
    const abort = new AbortController();
    let from = "";
    const ask = paced(abort.signal, async () => {
      try {
        for (let more = true; more;) {
          const address = withQuery(`/sessions/${id}/logs`, {
            from,
            limit: from ? LATER_BYTES : FIRST_BYTES,
          });
          const range = await get<LogRange>(address, { signal: abort.signal });
          for (const piece of range.pieces) lines.add(piece);
          ({ next: from, more } = range);
          setState({ more });
        }
      } catch (thrown) {
        if (!abort.signal.aborted) setState({ error: asApiError(thrown) });
      }
    });
    ask();
    followed.set(id);
    const subscriptions = [output.subscribe(ask), changes.subscribe(ask)];
    return () => {
      abort.abort();
      for (const unsubscribe of subscriptions) unsubscribe();
      followed.set(null);
    };
  }, [lines]);
  return { lines, ...state };
}

function headingText(
  { step_number: number, dropped_bytes: dropped, again }: Heading,
  tree: Tree,
): string {
  if (dropped > 0) return `${bytes(dropped)} of output were left out here`;
  const name = tree.steps.find((step) => step.number === number)?.name ?? number;
  return again ? `Step ${name}, tried again` : `Step ${name}`;
}

function NoOutput({ tree }: { tree: Tree }) {
  return (
    <Empty title={isLive(tree.status) ? "It has printed nothing yet" : "It printed nothing"}>
      {childCount(tree) > 0 && (
        <>
          Each of its <a href={`/sessions/${tree.id}/children`}>children</a> has a log of its own.
        </>
      )}
    </Empty>
  );
}

export function LogTab({ tree }: { tree: Tree }) {
  const { lines, more, error } = useLog(tree.id);
  const [following, setFollowing] = useState(true);
  const [found, setFound] = useState<{ index: number }>();
  const { rows } = lines;

  function find(text: string) {
    const match = { index: lines.find(text, found?.index ?? -1) };
    setFound(match);
    if (match.index >= 0) setFollowing(false);
  }

  function cell(index: number) {
    const row = rows[index] ?? "";
    if (typeof row !== "string")
      return (
        <span role="cell" class="log-heading">
          {headingText(row, tree)}
        </span>
      );
    return (
      <span role="cell" class={index === found?.index ? "found" : undefined}>
        {printable(row)}
      </span>
    );
  }

  function nothing() {
    if (error) return <Trouble error={error} retry={announceChange} />;
    return more === undefined ? <Loading /> : <NoOutput tree={tree} />;
  }

  return (
    <Card>
      <header>
        <form class="line" onSubmit={withFields((fields) => find(textOf(fields, "text")))}>
          <input
            type="search"
            name="text"
            aria-label="Find in the log"
            placeholder="Find in the log"
            required
            onInput={() => setFound(undefined)}
          />
          <button>Next</button>
          <span role="status" class="muted">
            {found?.index === -1 && "No match"}
          </span>
        </form>
        <div class="aside">
          <span aria-busy={more}>{more ? "Loading…" : counted(rows.length, "line")}</span>
          <label class="line">
            <input type="checkbox" checked={following} onChange={() => setFollowing(!following)} />
            Follow
          </label>
          <a href={`${API}/sessions/${tree.id}/logs.txt`} target="_blank">
            {childCount(tree) > 0 ? "Whole tree as text" : "Plain text"}
          </a>
        </div>
      </header>
      {rows.length === 0 ? (
        nothing()
      ) : (
        <VirtualList
          label="Log"
          look="log"
          count={rows.length}
          rowHeight={ROW_HEIGHT}
          row={cell}
          reveal={found}
          following={following}
          onFollow={setFollowing}
        />
      )}
    </Card>
  );
}
