import type { Cube, Report } from "../../api/types";
import { useApi } from "../../api/use_api";
import { hereWith, navigate, path, useQuery, withQuery } from "../../lib/router";
import { ContextPicker, Field, Options, textOf, withFields } from "../../ui/fields";
import { Card, Page } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Result } from "./result";

const GRAINS = ["day", "week", "month", "quarter", "year"];
const PARAMETERS = ["by", "measure", "where", "from", "to", "abc", "context"];

function Choices({
  legend,
  name,
  all,
  chosen,
}: {
  legend: string;
  name: string;
  all: string[];
  chosen: string[];
}) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="chips">
        {all.map((value) => (
          <label key={value}>
            <input
              type="checkbox"
              name={name}
              value={value}
              defaultChecked={chosen.includes(value)}
            />
            {value}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function Question({ cube, askAgain }: { cube: Cube; askAgain: () => void }) {
  const query = useQuery();
  const asked = query.has("measure");
  const dimensions = cube.dimensions.map(({ name }) => name);
  const measures = Object.keys(cube.measures);

  function submit(fields: FormData) {
    const address = hereWith({
      by: fields.getAll("by") as string[],
      measure: fields.has("measure")
        ? (fields.getAll("measure") as string[])
        : measures.slice(0, 1),
      where: textOf(fields, "where")
        .split(";")
        .map((filter) => filter.trim()),
      from: textOf(fields, "from"),
      to: textOf(fields, "to"),
      abc: textOf(fields, "abc"),
    });
    if (address === hereWith({})) askAgain();
    else navigate(address);
  }

  return (
    <form class="form body" onSubmit={withFields(submit)}>
      <Choices
        legend="Measures"
        name="measure"
        all={measures}
        chosen={asked ? query.getAll("measure") : measures.slice(0, 1)}
      />
      <Choices
        legend="By"
        name="by"
        all={[...dimensions, ...GRAINS]}
        chosen={asked ? query.getAll("by") : dimensions.slice(0, 1)}
      />
      <div class="fields">
        <Field label="From">
          <input type="date" name="from" defaultValue={query.get("from") ?? ""} />
        </Field>
        <Field label="To">
          <input type="date" name="to" defaultValue={query.get("to") ?? ""} />
        </Field>
        <Field label="Only">
          <input
            name="where"
            placeholder="dimension=value; dimension=value"
            defaultValue={query.getAll("where").join("; ")}
          />
        </Field>
      </div>
      <div class="line wrap">
        <label class="choice">
          <input
            type="checkbox"
            name="abc"
            value="true"
            defaultChecked={query.has("abc") || (!asked && dimensions.length > 0)}
          />
          ABC analysis
        </label>
        <div class="actions">
          <button class="primary">Show report</button>
        </div>
      </div>
    </form>
  );
}

function CubeReport({ cube }: { cube: Cube }) {
  const query = useQuery();
  const question = withQuery(
    path`/cubes/${cube.name}/report`,
    Object.fromEntries(PARAMETERS.map((name) => [name, query.getAll(name)])),
  );
  const asked = query.has("measure");
  const answer = useApi<Report>(asked ? question : null, { live: false, exact: true });
  return (
    <>
      <Card>
        <Question key={question} cube={cube} askAgain={answer.retry} />
      </Card>
      {asked ? (
        <Loaded from={answer}>
          {(report) => (
            <Result report={report} groups={query.getAll("by").length} abc={query.has("abc")} />
          )}
        </Loaded>
      ) : (
        <Empty title="Choose what to add up">
          The report is a query on {cube.connection}, from the smallest table that has the exact
          answer.
        </Empty>
      )}
    </>
  );
}

export function ReportsPage({ name }: { name: string }) {
  const answer = useApi<Cube[]>("/cubes");
  const cube = answer.data?.find((one) => name === "" || one.name === name);
  return (
    <Page
      title="Reports"
      about={cube && `The cube ${cube.name}, over the table ${cube.table}.`}
      actions={
        cube && (
          <>
            <ContextPicker />
            <select
              aria-label="Cube"
              value={cube.name}
              onChange={(event) => navigate(path`/reports/${event.currentTarget.value}`)}
            >
              <Options values={answer.data?.map((one) => one.name) ?? []} />
            </select>
          </>
        )
      }
    >
      <Loaded from={answer}>
        {() =>
          cube ? (
            <CubeReport key={cube.name} cube={cube} />
          ) : (
            <Card>
              <Empty title={name ? `There is no cube ${name}` : "There are no cubes yet"}>
                Add one under <code>cubes</code> in <code>weir.yaml</code>, and run{" "}
                <code>weir publish</code>.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
