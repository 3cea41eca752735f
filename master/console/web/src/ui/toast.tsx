import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { asApiError } from "../api/client";
import { Store, useStore } from "../lib/store";
import { Icon } from "./icon";
import { ErrorText } from "./states";

const SHOWN_MS = 5000;

const latest = new Store<{ content: ComponentChildren; failed: boolean } | null>(null);

export function toast(content: ComponentChildren) {
  latest.set({ content, failed: false });
}

/** It stays until it is dismissed. */
export function toastError(thrown: unknown) {
  latest.set({ content: <ErrorText error={asApiError(thrown)} />, failed: true });
}

export function ToastHost() {
  const shown = useStore(latest);
  useEffect(() => {
    if (!shown || shown.failed) return;
    const timer = setTimeout(() => latest.set(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div role="status" class="toasts">
      {shown && (
        <div class="toast">
          <span class={`mark tone-${shown.failed ? "failed" : "done"}`}>
            <Icon name={shown.failed ? "failed" : "done"} />
          </span>
          <span>{shown.content}</span>
          <button class="quiet" onClick={() => latest.set(null)}>
            <Icon name="close" label="Dismiss" />
          </button>
        </div>
      )}
    </div>
  );
}
