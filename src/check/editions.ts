export interface Edition {
  scheme: 'Basic' | 'Bearer';
  scoreboard: string;
  /** The first script has no admin, gives spells a `Weakness`, and names a content type even for reads. */
  isFirst?: boolean;
}

export const EDITIONS = {
  '2020a': { scheme: 'Basic', scoreboard: '/score', isFirst: true },
  '2020b': { scheme: 'Basic', scoreboard: '/score' },
  '2022': { scheme: 'Bearer', scoreboard: '/score' },
  '2023': { scheme: 'Bearer', scoreboard: '/scoreboard' },
  '2024': { scheme: 'Bearer', scoreboard: '/scoreboard' },
} satisfies Record<string, Edition>;
