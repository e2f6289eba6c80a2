import type { components, paths } from './openapi.js';

type Method = 'get' | 'post' | 'put' | 'delete';

/** Such as `GET /tournaments/{id}`. */
export type Route = {
  [Path in keyof paths]: {
    [M in Method]: paths[Path][M] extends { responses: object } ? `${Uppercase<M>} ${Path}` : never;
  }[Method];
}[keyof paths];

type Operation<R extends Route> = R extends `${infer M} ${infer Path extends keyof paths}`
  ? NonNullable<paths[Path][Lowercase<M> & Method]>
  : never;

type JsonIn<Part> = Part extends { content: { 'application/json': infer Json } } ? Json : never;
type ValuesOf<Whole> = Whole[keyof Whole];

export type Answer<R extends Route> = JsonIn<ValuesOf<Operation<R>['responses']>>;
export type Body<R extends Route> = JsonIn<Operation<R>['requestBody']>;

export type Input<R extends Route> = Pick<Operation<R>['parameters'], 'path' | 'query'> & {
  /** A Blob is sent as it is, and anything else as JSON. */
  body?: Body<R> | Blob;
  /** The `Idempotency-Key`. */
  key?: string;
  /** Instead of the session's. */
  token?: string;
  signal?: AbortSignal;
};

type Schemas = components['schemas'];

export type Battle = Schemas['BattleRecord'];
export type BattleSummary = Schemas['BattleSummary'];
export type Card = Schemas['Card'];
export type Deal = Schemas['Deal'];
export type Friend = Schemas['Friend'];
export type Game = Answer<'GET /games'>[number];
export type Match = Schemas['Match'];
export type StackCard = Schemas['StackCard'];
export type Standing = Answer<'GET /tournaments/{id}/standings'>[number];
export type Tournament = Schemas['Tournament'];
export type Turn = Schemas['Turn'];
