import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { account, post } from "../api/client";
import { connected, listen } from "../api/events";
import type { Me } from "../api/types";
import { useApi } from "../api/use_api";
import { timeZone } from "../lib/format";
import { useAddress } from "../lib/router";
import { useStore } from "../lib/store";
import { toggleTheme } from "../lib/theme";
import { DialogHost } from "../ui/dialog";
import { Icon } from "../ui/icon";
import { Empty } from "../ui/states";
import { toastError, ToastHost } from "../ui/toast";
import { pageAt, SECTIONS } from "./sections";
import { listenToKeys, showShortcuts } from "./shortcuts";

function signOut() {
  post("/sign-out").then(() => account.set(null), toastError);
}

function Sidebar({ me, section }: { me: Me; section: string }) {
  return (
    <header class="sidebar">
      <a class="brand" href="/">
        <span class="logo">
          <Icon name="weir" />
        </span>
        <span class="clip">
          <strong>{me.project ?? "weir"}</strong>
          <small>
            {me.project === null ? "nothing published" : `weir · revision ${me.revision}`}
          </small>
        </span>
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map(({ href, title, icon }) => (
          <a key={href} href={href} aria-current={href === section ? "page" : undefined}>
            <Icon name={icon} />
            {title}
          </a>
        ))}
      </nav>
      <div class="account">
        <span class="clip wide">
          <strong>{me.name}</strong>
          <small>
            {me.role} · times in {timeZone}
          </small>
        </span>
        <button class="quiet" title="Light or dark" onClick={toggleTheme}>
          <Icon name="theme" label="Light or dark" />
        </button>
        <button class="quiet wide" title="Keyboard" onClick={showShortcuts}>
          <Icon name="keys" label="Keyboard" />
        </button>
        <button class="quiet" title="Sign out" onClick={signOut}>
          <Icon name="leave" label="Sign out" />
        </button>
      </div>
    </header>
  );
}

function Content({ pathname }: { pathname: string }) {
  const [fault, reset] = useErrorBoundary((error) => console.error(error)) as [unknown, () => void];
  useEffect(reset, [pathname]);
  if (!fault) return <>{pageAt(pathname)}</>;
  return (
    <Empty title="This page could not be drawn">
      Reload it. Meanwhile, <code>weir sessions</code> and <code>weir show</code> work in a
      terminal.
    </Empty>
  );
}

export function Shell({ me }: { me: Me }) {
  const { pathname } = useAddress();
  const [, section = "", name] = pathname.split("/");
  const main = useRef<HTMLElement>(null);
  const online = useStore(connected);
  const latest = useApi<Me>("/me").data;

  useEffect(listen, []);
  useLayoutEffect(listenToKeys, []);
  useEffect(() => {
    if (latest && account.value && latest.revision !== me.revision) account.set(latest);
  }, [latest]);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [section, name]);

  return (
    <div class="shell">
      <Sidebar me={me} section={`/${section}`} />
      <main ref={main} tabIndex={-1}>
        {!online && (
          <p class="notice tone-warning" role="alert">
            Updates from the master have stopped, so this page may be out of date. Trying again…
          </p>
        )}
        <Content pathname={pathname} />
      </main>
      <DialogHost />
      <ToastHost />
    </div>
  );
}
