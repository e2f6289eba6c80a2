/** For a request that no screen should have made. */
export const SITE_FAULT = 'The server did not understand this. Reload the page, and try again.';
const BUSY = 'The server is too busy just now. Nothing was changed.';
const TOO_SLOW = 'The connection was too slow. Try again.';
const TOO_LARGE = 'That is too large to send.';
const NOT_TEXT = 'That is not text in UTF-8. Save it in that encoding.';

/** A text, or a choice of texts by what the server said. The first that fits is taken, and may use its groups. */
export type Wording = string | [...[fits: RegExp, text: string][], otherwise: string];

/** What the site says for an error code. The server's own words are written for programmers. */
export const OWN_WORDS: Record<string, Wording> = {
  head_timeout: TOO_SLOW,
  body_timeout: TOO_SLOW,
  incomplete_request: TOO_SLOW,
  body_too_large: TOO_LARGE,
  target_too_long: TOO_LARGE,
  json_too_deep: TOO_LARGE,
  head_too_large: 'Your browser sent too many cookies. Clear those of this site.',
  handler_failed: 'The server failed. The admin can find the cause in its log.',
  too_many_connections: BUSY,
  too_much_input: BUSY,
  overloaded: BUSY,
  empty_body: 'There is nothing to send. Is the file empty?',
  bad_text_encoding: NOT_TEXT,
  nul_character: NOT_TEXT,
  lone_surrogate: 'The text has a broken character. Type it again.',
  inexact_number: 'A number has too many digits.',
  wrong_package_size: 'A package holds five cards.',
  wrong_deck_size: 'A deck has four cards.',
  repeated_card: 'A card can be chosen only once.',
  too_many_boosts: 'Only one card can be the booster.',
  unknown_species: 'This server has no such species.',
  no_requirement: 'Ask for coins or for a kind of card.',
  card_and_coins: 'Ask for coins or for a card, not for both.',
  self_as_friend: 'That is your own name.',
  missing_token: 'Log in first.',
  invalid_token: 'Your login has ended. Log in again.',
  invalid_credentials: 'The username or the password is wrong.',
  not_local: 'This server answers only its own machine. Whoever runs it has to turn on secure tokens.',
  unknown_proxy: 'This server is behind a proxy, and whoever runs it has yet to say whether to trust that.',
  admin_only: [
    [/^Registration is closed/, 'Registration is closed here. Ask the admin for an account.'],
    [/class list/, 'Your account came from a class list, so only the admin can delete it.'],
    'Only the admin may do this.',
  ],
  admin_reserved: "The admin's password is set by whoever starts the server.",
  admin_protected: 'The admin cannot be banned or deleted.',
  banned: [[/The reason: (.*)/, 'The admin has banned you. The reason: $1'], 'The admin has banned you.'],
  not_your_account: "That is another player's account.",
  wrong_password: 'That is not your current password.',
  not_enough_coins: [
    [/costs (\d+) coins, and you have (\d+)/, 'You have too few coins: it costs $1, and you have $2.'],
    [/has only (\d+) coins/, 'They have only $1 to take back.'],
    'You have too few coins.',
  ],
  not_your_card: 'That card is no longer yours.',
  card_in_deck: 'That card is in your deck. Take it out first.',
  card_on_offer: 'That card is on offer. Withdraw its deal first.',
  not_your_deal: "That is another player's deal.",
  own_deal: 'That is your own deal.',
  unfit_card: 'Your card is not what this deal asks for.',
  not_friends: 'You two are not friends. Send an invitation under Friends.',
  boost_not_in_deck: 'Your booster is no longer in your deck. Choose another.',
  not_your_battle: 'This battle is only for its players.',
  unknown_player: [[/called "(.*)"/, 'No player is called “$1”.'], 'There is no such player.'],
  unknown_deal: 'This card is gone.',
  unknown_package: 'This package is gone. Somebody may have bought it.',
  unknown_battle: 'There is no such battle.',
  unknown_tournament: 'There is no such tournament.',
  unknown_match: 'There is no such match.',
  unknown_reference: 'There is no such reference.',
  unknown_submission: 'That submission is no longer kept.',
  output_unavailable: 'The bot cannot be run through this battle again, so its output cannot be shown.',
  not_entered: [
    [/replaced/, 'That entry has just been replaced. Try again.'],
    'There is no such entry here.',
  ],
  shop_empty: 'The shop is sold out. The admin can add packages.',
  username_taken: [
    [/looks just like/, 'That username looks just like one that is taken.'],
    'That username is taken.',
  ],
  deal_differs: 'This deal has changed. Look at it again.',
  already_claimed: "You have had today's coins. The next ones come at {midnight}.",
  no_daily_coins: 'This server gives no daily coins.',
  no_deck: 'You have no deck yet. Choose four cards under Cards.',
  species_not_loaded: 'This server no longer has the species of one of your cards. Choose another card.',
  no_opponent: 'Nobody is there to play against.',
  no_computer: 'This game has no computer to play against.',
  request_withdrawn: 'This was cancelled before it was done.',
  stale_move: 'The battle has moved on. Look at the board again.',
  not_your_turn: "It is your rival's move.",
  battle_over: 'This battle has ended.',
  battle_running: 'This battle has not ended yet.',
  no_moves: 'This game plays itself, so it has no moves.',
  game_not_loaded: 'This server no longer has that game. Ask the admin.',
  tournament_exists: 'Another tournament has that short name.',
  tournament_closed: [
    [/for the best (\d+)/, 'This tournament is only for the best $1 of an earlier one.'],
    [/deadline/, 'The deadline has passed. Only the admin can still send an entry.'],
    [/another player only/, 'You can try a bot against another player only while the ladder is open.'],
    [/is cancelled/, 'This tournament is cancelled.'],
    [/is (finished|over)/, 'This tournament is over.'],
    'It is too late for that, as this tournament has started.',
  ],
  tournament_full: [
    [/over (\d[\d,]* \w+)/, 'This tournament would then have over $1.'],
    'This tournament is full.',
  ],
  wrong_kind_of_entry: [
    [/must keep (\w+), as (\d+)/, 'The language $1 has to stay, as it is used by $2 of the bots.'],
    [/as (\d+) of its (\d+) players/, 'That does not fit the entries: $1 of the $2 players have sent a bot.'],
    [/takes bots in ([a-z ]+),/, 'This tournament takes only bots in $1.'],
    [/Bots are required/, 'This tournament is for bots only.'],
    'This tournament takes no bots.',
  ],
  too_few_players: 'A tournament needs at least two players.',
  tournament_unfinished: [
    [/takes the entries/, 'This tournament takes the entries of one that has not finished.'],
    [/takes over/, 'These entries play on in another tournament, and stay secret until that has ended.'],
    'This tournament has not finished.',
  ],
  match_unavailable: 'The battles of this match can no longer be shown.',
  stale_cursor: 'The list has just changed.',
  list_too_long: 'This list is too long for one file.',
  too_many_waiting: [
    [/tries under way/, 'Several of your tries are still being played. Wait for one to end.'],
    [/(\d+) battles running/, 'You have $1 battles running. End one first.'],
    'You are waiting for too many things at once. Close another tab, or end a battle.',
  ],
  too_many_logins: [
    [/in (\d+) s/, 'Too many logins have failed. Try again in $1 seconds.'],
    'Too many logins have failed.',
  ],
  too_many_registrations: [
    [/in (\d+) s/, 'Too many accounts were made from here. Try again in $1 seconds.'],
    'Too many accounts were made from here.',
  ],
  shutting_down: 'The server is shutting down. Nothing was changed.',
  store_replaced: 'The server has been reset. Reload the page.',
  play_failed: 'The game itself failed, so nothing counts. The admin can find the cause in the log.',
  database_unavailable: 'The server cannot reach its database. Nothing was changed.',
  outcome_unknown: 'The server lost its database, so this may or may not have been done.',
};

/** Errors about what was sent, where only the server or the game knows the cause. The text is for when it is unfit to show. */
export const QUOTED: Record<string, string> = {
  invalid_entry: 'The game does not take this entry.',
  illegal_move: 'That move is not allowed.',
  invalid_bot: 'The bot does not load.',
  invalid_csv: 'This class list cannot be read.',
  invalid_workbook: 'This workbook cannot be read.',
  workbook_too_large: 'This workbook is too large.',
};

/** Errors whose words begin with the key of a field. */
export const ABOUT_A_KEY = ['invalid_field', 'missing_field', 'invalid_parameter', 'password_too_short'];

/** The field that any other error is about, by the name that forms give it. */
export const FIELDS: Record<string, string> = {
  invalid_entry: 'entry',
  illegal_move: 'move',
  invalid_bot: 'bot',
  wrong_password: 'Password',
  username_taken: 'Username',
  unknown_player: 'Username',
  self_as_friend: 'Username',
  boost_not_in_deck: 'boost',
  not_enough_coins: 'Amount',
  unknown_species: 'Species',
  tournament_exists: 'Id',
};
