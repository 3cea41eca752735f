import type { LongRunners } from "../api/analysis";
import { useApi } from "../api/use_api";
import { Card, Page } from "../ui/page";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/table";
import { PACE_COLUMNS } from "./session_columns";

export function LongRunnersPage() {
  const answer = useApi<LongRunners>("/long-runners?limit=100", { live: false });
  return (
    <Page
      title="Long-runners"
      about="The latest run of each name, beside its own history. Open one to see where its time went."
      actions={<button onClick={answer.retry}>Refresh</button>}
    >
      <Loaded from={answer}>
        {({ regressions, longest }) => (
          <>
            <Card title="Slower than usual">
              <Table
                rows={regressions}
                columns={PACE_COLUMNS}
                first={10}
                empty={<Empty title="Nothing is much slower than usual" />}
              />
            </Card>
            <Card title="Longest">
              <Table
                rows={longest}
                columns={PACE_COLUMNS}
                first={20}
                empty={
                  <Empty title="Nothing has run yet">
                    Start a <a href="/scenarios">scenario</a>.
                  </Empty>
                }
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
