import type { Tree } from "../../api/types";
import { useQuery } from "../../lib/router";
import { childCount } from "../../lib/sessions";
import { QueryInput } from "../../ui/fields";
import { Card } from "../../ui/page";
import { Empty } from "../../ui/states";
import { sessionQuery, StatusFilter } from "../sessions/filters";
import { SessionList } from "../sessions/session_list";

export function ChildrenTab({ tree }: { tree: Tree }) {
  const query = sessionQuery(useQuery(), tree.id);
  const empty =
    childCount(tree) === 0 ? (
      <Empty title="It has started no children" />
    ) : (
      <Empty title="No child matches">Take a filter away.</Empty>
    );
  return (
    <>
      <div class="toolbar">
        <QueryInput name="name" label="Name" />
        <StatusFilter />
      </div>
      <Card>
        <SessionList key={query} query={query} trees empty={empty} />
      </Card>
    </>
  );
}
