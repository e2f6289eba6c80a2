export const MAX_PLAYERS = 4_096;
export const MAX_BATTLES = 2_000_000;
export const MAX_BATTLES_A_MATCH = 99;
export const MAX_ROUND_SECONDS = 30 * 86_400;
