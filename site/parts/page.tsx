import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { address, numberIn, pathOf, setQuery, to, useQuery } from '../lib/address.js';
import { isPassing, isRefusal, type List } from '../lib/api.js';
import type { Data } from '../lib/use-data.js';

/** What the screen wants the browser's tab to say. */
export const screenTitle = signal<{ title?: string; news?: string }>({});

export interface Parent {
  children?: ComponentChildren;
}

interface HeadingProps extends Parent {
  title: string;
  about?: ComponentChildren;
  /** Goes in front of the title in the browser's tab. */
  news?: string;
}

/** A screen's title, with what can be done there beside it. */
export function Heading({ title, about, news, children }: HeadingProps) {
  useEffect(() => {
    screenTitle.value = { title, news };
  }, [title, news]);
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

export function Panel({ title, aside, children }: Parent & { title?: string; aside?: ComponentChildren }) {
  return (
    <section class="panel">
      {title && (
        <div class="heading">
          <h2>{title}</h2>
          {aside && <div class="row">{aside}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function Empty({ children }: Parent) {
  return <p class="empty">{children}</p>;
}

export function LogInLink({ children }: Parent) {
  return <a href={to(['login'], { next: address.value })}>{children}</a>;
}

interface LoadedProps<Value> {
  data: Data<Value>;
  /** For a screen that has no heading until its data has come. */
  title?: string;
  children(value: Value): ComponentChildren;
}

/** Shows the data, or says why it cannot yet. */
export function Loaded<Value>({ data: { value, error }, title, children }: LoadedProps<Value>) {
  if (value !== undefined) return <>{children(value)}</>;
  return (
    <>
      {title && <Heading title={title} />}
      {isRefusal(error, 'missing_token') ? (
        <Empty>
          This server shows that only to its players. <LogInLink>Log in</LogInLink> to see it.
        </Empty>
      ) : error ? (
        <p class="problem" role="alert">
          {error.message} {isPassing(error) && 'Trying again…'}
        </p>
      ) : (
        <p class="loading" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

export type Link = readonly [label: string, href: string];

export function Tabs({ label, links, current }: { label: string; links: readonly Link[]; current?: string }) {
  const here = pathOf(address.value);
  return (
    <nav class="tabs" aria-label={label}>
      {links.map(([text, href]) => (
        <a key={href} href={href} aria-current={href === (current ?? here) ? 'page' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

/** What may be wider than a phone. It takes the focus, so that keys can scroll it. */
export function Scroller({ label, children }: Parent & { label: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari does not focus a scrolling box by itself.
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Badge({ kind = '', children }: Parent & { kind?: string }) {
  return <span class={`badge ${kind}`}>{children}</span>;
}

/** The computer and deleted players are named in brackets, and have no page. */
export function PlayerLink({ name, game }: { name: string; game?: string }) {
  if (name.startsWith('(')) return <bdi>{name}</bdi>;
  return (
    <a class="player" href={to(['players', name], { game })}>
      <bdi>{name}</bdi>
    </a>
  );
}

const [FIRST_ROWS, MORE_ROWS, MAX_ROWS] = [100, 1_000, 100_000];

/** How much of a list the address asks for. */
export function useRows(): number {
  return numberIn(useQuery().rows, FIRST_ROWS, MAX_ROWS);
}

export function More({ list }: { list: List<unknown> }) {
  const rows = (Math.floor(list.items.length / MORE_ROWS) + 1) * MORE_ROWS;
  if (!list.hasMore) return null;
  return (
    <button type="button" class="more" onClick={() => setQuery({ rows })}>
      Show more
    </button>
  );
}
