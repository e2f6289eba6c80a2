import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { setQuery, useQuery } from '../lib/address.js';
import type { Answer, Game } from '../lib/types.js';
import { gameTitle } from '../lib/words.js';
import { type Option, Select } from './fields.js';

type Server = Answer<'GET /'> & { games: Game[] };

/** What the server says of itself. No screen is drawn before that has come. */
export const ServerContext = createContext<Server>(undefined as never);

export function useServer(): Server {
  return useContext(ServerContext);
}

/** Missing for a game whose plugin is gone. */
export function useGame(name: string): Game | undefined {
  return useServer().games.find(({ Name }) => Name === name);
}

export function useGameOptions(): Option[] {
  return useServer().games.map(({ Name }) => [Name, gameTitle(Name)]);
}

/** The game that the address names, or else the server's own. */
export function useChosenGame(): string {
  const { DefaultGame } = useServer();
  return useQuery().game ?? DefaultGame;
}

export function GameSelect() {
  return (
    <Select
      label="Game"
      start={useChosenGame()}
      options={useGameOptions()}
      onValue={(game) => setQuery({ game, rows: undefined })}
    />
  );
}
