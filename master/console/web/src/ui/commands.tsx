// Buttons and forms that change something, and so need an operator.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { account, type ApiError, asApiError, post } from "../api/client";
import { announceChange } from "../api/events";
import { useStore } from "../lib/store";
import { closeDialog } from "./dialog";
import { withFields } from "./fields";
import { ErrorText } from "./states";
import { toast, toastError } from "./toast";

interface ButtonProps {
  look?: string;
  busy?: boolean;
  /** Without it, the button submits its form. */
  onClick?: () => void;
  children: ComponentChildren;
}

export function OperatorButton({ look, busy, onClick, children }: ButtonProps) {
  const viewer = useStore(account)?.role === "viewer";
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={look}
      disabled={viewer || busy}
      title={viewer ? "This needs a token with the role operator." : undefined}
      onClick={onClick}
    >
      {children}
    </button>
  );
}

/** Posts at once: for what the same button can undo. */
export function Switch({
  path,
  body,
  done,
  children,
}: {
  path: string;
  body?: object;
  done: string;
  children: string;
}) {
  function send() {
    post(path, body).then(() => {
      toast(done);
      announceChange();
    }, toastError);
  }
  return <OperatorButton onClick={send}>{children}</OperatorButton>;
}

interface FormProps {
  verb: string;
  look?: string;
  inDialog?: boolean;
  send: (fields: FormData) => Promise<void>;
  children: ComponentChildren;
}

/** Sends once at a time. A refusal is shown beside what was typed. */
export function CommandForm({ verb, look = "primary", inDialog, send, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ApiError | null>(null);

  async function submit(fields: FormData) {
    if (busy) return;
    setBusy(true);
    try {
      await send(fields);
      announceChange();
      if (inDialog) closeDialog();
    } catch (thrown) {
      setError(asApiError(thrown));
    }
    setBusy(false);
  }

  return (
    <form class="form" onSubmit={withFields(submit)}>
      {children}
      {error && (
        <p class="notice tone-failed" role="alert">
          <ErrorText error={error} />
        </p>
      )}
      <div class="actions">
        {inDialog && (
          <button type="button" onClick={closeDialog}>
            Cancel
          </button>
        )}
        <OperatorButton look={look} busy={busy}>
          {verb}
        </OperatorButton>
      </div>
    </form>
  );
}
