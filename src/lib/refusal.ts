const EXCERPT_LENGTH = 64;

/** Every error that the server sends, besides those of its HTTP layer. A code, once released, keeps its meaning. */
export const REFUSALS = {
  empty_body: { status: 400, title: 'Missing body' },
  bad_text_encoding: { status: 400, title: 'Body does not match its charset' },
  nul_character: { status: 400, title: 'NUL character' },
  lone_surrogate: { status: 400, title: 'Lone surrogate' },
  malformed_json: { status: 400, title: 'Malformed JSON' },
  json_quotes_lost: { status: 400, title: 'JSON damaged by a shell' },
  json_too_deep: { status: 400, title: 'JSON nested too deeply' },
  bad_path: { status: 400, title: 'Malformed path' },
  invalid_parameter: { status: 400, title: 'Invalid parameter' },
  unknown_parameter: { status: 400, title: 'Unknown parameter' },
  invalid_field: { status: 400, title: 'Invalid field' },
  missing_field: { status: 400, title: 'Missing field' },
  unknown_field: { status: 400, title: 'Unknown field' },
  repeated_field: { status: 400, title: 'Field given twice' },
  no_known_field: { status: 400, title: 'No known field' },
  invalid_entry: { status: 400, title: 'Invalid entry' },
  password_too_short: { status: 400, title: 'Password too short' },
  wrong_package_size: { status: 400, title: 'Wrong number of cards for a package' },
  wrong_deck_size: { status: 400, title: 'Wrong number of cards for a deck' },
  repeated_card: { status: 400, title: 'Card named twice' },
  too_many_boosts: { status: 400, title: 'More than one boosted card' },
  unknown_species: { status: 400, title: 'Unknown species' },
  no_requirement: { status: 400, title: 'Deal asks for nothing' },
  card_and_coins: { status: 400, title: 'Both a card and coins' },
  self_as_friend: { status: 400, title: 'Cannot befriend yourself' },
  bad_idempotency_key: { status: 400, title: 'Malformed Idempotency-Key' },
  missing_token: { status: 401, title: 'Missing token' },
  invalid_token: { status: 401, title: 'Invalid token' },
  invalid_credentials: { status: 401, title: 'Wrong username or password' },
  admin_only: { status: 403, title: 'For the admin only' },
  admin_reserved: { status: 403, title: 'The admin account is set by the operator' },
  not_your_account: { status: 403, title: 'Not your account' },
  wrong_password: { status: 403, title: 'Wrong password' },
  not_enough_coins: { status: 403, title: 'Not enough coins' },
  not_your_card: { status: 403, title: 'Not your card' },
  card_in_deck: { status: 403, title: 'Card is in your deck' },
  card_on_offer: { status: 403, title: 'Card is on offer' },
  not_your_deal: { status: 403, title: 'Not your deal' },
  own_deal: { status: 403, title: 'Your own deal' },
  unfit_card: { status: 403, title: 'Card does not meet the deal' },
  not_friends: { status: 403, title: 'Not friends' },
  boost_not_in_deck: { status: 403, title: 'Boosted card is not in your deck' },
  not_your_battle: { status: 403, title: 'Not your battle' },
  unknown_route: { status: 404, title: 'No such route' },
  unknown_player: { status: 404, title: 'No such player' },
  unknown_deal: { status: 404, title: 'No such deal' },
  unknown_battle: { status: 404, title: 'No such battle' },
  unknown_tournament: { status: 404, title: 'No such tournament' },
  unknown_match: { status: 404, title: 'No such match' },
  shop_empty: { status: 404, title: 'The shop is empty' },
  method_not_allowed: { status: 405, title: 'Method not allowed' },
  username_taken: { status: 409, title: 'Username taken' },
  card_exists: { status: 409, title: 'Card id in use' },
  deal_exists: { status: 409, title: 'Deal id in use' },
  deal_differs: { status: 409, title: 'The deal is not what you expect' },
  no_deck: { status: 409, title: 'No deck' },
  species_not_loaded: { status: 409, title: 'Species needs a plugin' },
  no_opponent: { status: 409, title: 'No opponent' },
  no_computer: { status: 409, title: 'The game has no computer' },
  request_withdrawn: { status: 409, title: 'Battle request withdrawn' },
  game_not_loaded: { status: 409, title: 'Game needs a plugin' },
  tournament_exists: { status: 409, title: 'Tournament id in use' },
  tournament_closed: { status: 409, title: 'Tournament has started or ended' },
  tournament_full: { status: 409, title: 'Tournament is full' },
  too_few_players: { status: 409, title: 'Too few players' },
  tournament_unfinished: { status: 409, title: 'Tournament has not finished' },
  match_unavailable: { status: 409, title: 'Match cannot be played again' },
  unsupported_charset: { status: 415, title: 'Unsupported charset' },
  idempotency_key_reused: { status: 422, title: 'Idempotency-Key used for another request' },
  too_many_waiting: { status: 429, title: 'Too many waiting requests' },
  too_many_logins: { status: 429, title: 'Too many failed logins' },
  too_many_registrations: { status: 429, title: 'Too many registrations' },
  overloaded: { status: 503, title: 'Server overloaded' },
  shutting_down: { status: 503, title: 'Server shutting down' },
  store_replaced: { status: 503, title: 'The store was reset' },
  play_failed: { status: 503, title: 'The game could not be played' },
  database_unavailable: { status: 503, title: 'Database unavailable' },
  outcome_unknown: { status: 503, title: 'Outcome unknown' },
} as const satisfies Record<string, { status: number; title: string }>;

export type RefusalCode = keyof typeof REFUSALS;

/** The start of a client's text, to quote in a refusal. It never cuts a character in two. */
export function excerpt(text: string): string {
  return [...text.slice(0, 2 * EXCERPT_LENGTH)].slice(0, EXCERPT_LENGTH).join('');
}

/** Thrown to refuse a request. Inside a transaction it also rolls back. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    detail: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(detail);
  }
}
