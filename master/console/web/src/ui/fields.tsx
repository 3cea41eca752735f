import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { account } from "../api/client";
import { setQuery, useQuery } from "../lib/router";
import { useStore } from "../lib/store";

const TYPING_PAUSE_MS = 200;

export function textOf(fields: FormData, name: string): string {
  const value = fields.get(name);
  return typeof value === "string" ? value : "";
}

/** A form's `onSubmit` that hands its fields over, and stays on the page. */
export function withFields(take: (fields: FormData) => unknown) {
  return (event: Event) => {
    event.preventDefault();
    take(new FormData(event.currentTarget as HTMLFormElement));
  };
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string | null;
  children: ComponentChildren;
}) {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Options({ values, chosen }: { values: readonly string[]; chosen?: string | null }) {
  return (
    <>
      {values.map((value) => (
        <option key={value} value={value} {...(value === chosen && { defaultSelected: true })}>
          {value}
        </option>
      ))}
    </>
  );
}

/** A text box that is kept in the address. */
export function QueryInput({ name, label }: { name: string; label: string }) {
  const stored = useQuery().get(name) ?? "";
  const [typed, setTyped] = useState(stored);
  const timer = useRef(0);
  useEffect(() => {
    setTyped(stored);
    return () => clearTimeout(timer.current);
  }, [stored]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={typed}
      onInput={({ currentTarget: { value } }) => {
        setTyped(value);
        clearTimeout(timer.current);
        timer.current = window.setTimeout(() => setQuery({ [name]: value }), TYPING_PAUSE_MS);
      }}
    />
  );
}

/** The rows whose words hold what the page's `find` box does. */
export function matching<T>(
  rows: T[],
  query: URLSearchParams,
  words: (row: T) => (string | null)[],
): T[] {
  const wanted = (query.get("find") ?? "").trim().toLowerCase();
  return rows.filter((row) => words(row).some((word) => word?.toLowerCase().includes(wanted)));
}

/** Absent where the project has no contexts. */
export function ContextPicker() {
  const contexts = useStore(account)?.contexts ?? [];
  const chosen = useQuery().get("context") ?? "";
  if (contexts.length === 0) return null;
  return (
    <select
      aria-label="Context"
      value={chosen}
      onChange={(event) => setQuery({ context: event.currentTarget.value })}
    >
      <option value="">Default context</option>
      <Options values={contexts} />
    </select>
  );
}
