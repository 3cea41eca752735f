import { account, type ApiError, asApiError, post } from "../api/client";
import type { Me } from "../api/types";
import { Field, textOf, withFields } from "../ui/fields";
import { Icon } from "../ui/icon";
import { ErrorText } from "../ui/states";

export function SignIn({
  error,
  onError,
}: {
  error: ApiError | null;
  onError: (error: ApiError | null) => void;
}) {
  async function submit(fields: FormData) {
    try {
      account.set(await post<Me>("/sign-in", { token: textOf(fields, "token").trim() }));
      onError(null);
    } catch (thrown) {
      onError(asApiError(thrown));
    }
  }

  return (
    <main class="sign-in">
      <form class="card form" onSubmit={withFields(submit)}>
        <span class="logo">
          <Icon name="weir" />
        </span>
        <h1>Sign in to weir</h1>
        <p class="muted">
          Run <code>weir ui</code> in a terminal for a link that signs you in, or paste a token.
        </p>
        <Field label="Token">
          <input
            name="token"
            type="password"
            autocomplete="off"
            placeholder="weir_…"
            required
            autofocus
          />
        </Field>
        {error && (
          <p class="notice tone-failed" role="alert">
            <ErrorText error={error} />
          </p>
        )}
        <button class="primary">Sign in</button>
        <small class="muted">
          An admin makes one with <code>weir token create NAME --role operator --plain</code>
        </small>
      </form>
    </main>
  );
}
