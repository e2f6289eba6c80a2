/** One thing that the assignment or its script asks of a server. A report has at most one failure for each. */
interface Demand<Name extends string = DemandName> {
  must: string;
  /** Unless these hold, its checks are not even tried. */
  needs?: Name[];
  /** Its checks are tried whether or not these hold. But if both fail, the cause is taken to be the same. */
  explainedBy?: Name[];
  hint?: string;
}

const named = <Name extends string>(demands: Record<Name, Demand<NoInfer<Name>>>) => demands;

export const DEMANDS = named({
  register: {
    must: 'A new player must be able to register.',
    hint: 'Does your database have its tables, and are they empty?',
  },
  uniqueName: { must: 'A username that is taken must be refused.', needs: ['register'] },
  logIn: { must: 'A registered player must be able to log in.', needs: ['register'] },
  tokenShown: { must: 'A login must answer with the token NAME-mtcgToken.', needs: ['logIn'] },
  password: { must: 'A login with a wrong password must be refused.', needs: ['logIn'] },
  token: {
    must: 'The token NAME-mtcgToken must be accepted after a login.',
    needs: ['logIn'],
    explainedBy: ['tokenShown'],
    hint: 'The editions of 2020 send "Basic" before the token, and later ones "Bearer". --edition chooses one.',
  },

  stock: { must: 'The shop must take new packages.', needs: ['token'] },
  buy: { must: 'A player with coins must be able to buy a package.', needs: ['stock'] },
  coins: { must: 'A player starts with 20 coins, so a fifth package must be refused.', needs: ['buy'] },
  emptyShop: { must: 'A package must be sold only once, so an empty shop must refuse.', needs: ['coins'] },
  stack: {
    must: 'A player must see the cards that they bought, and no others.',
    needs: ['buy'],
    hint: "The course's script counts on the shop selling its oldest package first.",
  },
  noToken: { must: 'A call without a token must be refused.', needs: ['stack'] },

  emptyDeck: { must: 'A player who has chosen no deck must get an empty one.', needs: ['token'] },
  setDeck: {
    must: 'A player must be able to choose four cards as a deck.',
    needs: ['buy'],
    explainedBy: ['stack', 'emptyDeck'],
  },
  showDeck: {
    must: 'The deck must show the four chosen cards.',
    needs: ['setDeck'],
    explainedBy: ['emptyDeck'],
  },
  ownCards: { must: "A deck with another player's cards must be refused.", needs: ['setDeck'] },
  fourCards: { must: 'A deck of three cards must be refused.', needs: ['setDeck'] },
  keptDeck: {
    must: 'A refused deck must leave the old one as it was.',
    needs: ['showDeck', 'ownCards', 'fourCards'],
  },
  plainDeck: {
    must: 'With format=plain, the deck must name its cards.',
    needs: ['setDeck'],
    explainedBy: ['keptDeck'],
  },

  readProfile: { must: 'A player must be able to read their own profile.', needs: ['token'] },
  editProfile: {
    must: 'A player must be able to change their profile.',
    needs: ['token'],
    explainedBy: ['readProfile'],
  },
  newProfile: {
    must: 'A profile must show its new name, bio and image.',
    needs: ['readProfile', 'editProfile'],
  },
  privateProfile: { must: "A player must not be able to read another's profile.", needs: ['readProfile'] },
  guardedProfile: { must: "A player must not be able to change another's profile.", needs: ['editProfile'] },
  unknownProfile: {
    must: 'The profile of an unknown name must be refused.',
    needs: ['readProfile'],
    explainedBy: ['privateProfile'],
  },

  stats: { must: "A player's stats must show their Elo.", needs: ['token'] },
  scoreboard: {
    must: 'A player must be able to read the scoreboard.',
    needs: ['token'],
    explainedBy: ['stats'],
  },
  waiting: {
    must: 'The first request for a battle must wait for the second, and then get the log.',
    hint: "Keep the first player's connection open, and answer both players once their battle is over.",
  },
  battle: {
    must: 'Two players who ask for a battle must both get an answer.',
    needs: ['setDeck', 'waiting'],
    explainedBy: ['keptDeck'],
  },
  log: { must: 'Both players must get the log of their battle.' },
  result: {
    must: "A battle's result must show in the stats of both players.",
    needs: ['battle', 'stats'],
    explainedBy: ['log'],
  },
  rankedBoard: { must: "The scoreboard must show the players' Elo.", needs: ['scoreboard', 'result'] },

  noDeals: { must: 'The list of deals must answer when it is empty.', needs: ['token'] },
  offer: {
    must: 'A player must be able to offer a card for trade.',
    needs: ['buy'],
    explainedBy: ['stack', 'noDeals'],
  },
  listDeals: {
    must: 'An open deal must be listed for other players.',
    needs: ['offer'],
    explainedBy: ['noDeals'],
  },
  withdraw: {
    must: 'A player must be able to withdraw their deal.',
    needs: ['offer'],
    explainedBy: ['listDeals'],
  },
  withdrawn: {
    must: 'A withdrawn deal must no longer be listed.',
    needs: ['withdraw', 'listDeals'],
    explainedBy: ['noDeals'],
  },
  offerAgain: {
    must: 'A withdrawn deal must free its card and its id.',
    needs: ['withdraw'],
    explainedBy: ['withdrawn'],
  },
  ownDeal: { must: 'A trade with oneself must be refused.', needs: ['offerAgain'] },
  trade: {
    must: 'A player must be able to take a deal with a card that fits it.',
    needs: ['ownDeal'],
    explainedBy: ['stack', 'listDeals'],
  },
  dealClosed: {
    must: 'A deal that was taken must no longer be listed.',
    needs: ['trade', 'listDeals'],
    explainedBy: ['noDeals', 'withdrawn'],
  },
  swap: { must: 'A trade must swap the two cards.', needs: ['trade', 'stack'], explainedBy: ['dealClosed'] },

  setUp: {
    must: "Other players than the script's must be able to register, buy packages and use their cards.",
    needs: ['emptyShop', 'setDeck'],
  },
  distinctCards: {
    must: 'A deck with the same card four times must be refused.',
    needs: ['setUp'],
    explainedBy: ['fourCards'],
  },
  lockedCard: {
    must: 'A card that is offered for trade must be locked for the deck.',
    needs: ['setUp', 'listDeals'],
  },
  deckCardOffered: {
    must: 'A card in the deck must not be offered for trade.',
    needs: ['setUp', 'offer', 'showDeck'],
  },
  ownOffer: { must: "A player must not be able to offer another's card.", needs: ['setUp', 'offer'] },
  ownPayment: { must: "A player must not be able to pay with another's card.", needs: ['setUp', 'trade'] },
  dealType: { must: 'A deal that asks for a monster must refuse a spell.', needs: ['setUp', 'trade'] },
  dealDamage: { must: 'A deal must refuse a card below its MinimumDamage.', needs: ['setUp', 'trade'] },
  takenDeal: {
    must: 'A deal must be taken only once.',
    needs: ['setUp', 'trade'],
    explainedBy: ['dealClosed', 'swap'],
  },
  nextBattles: {
    must: 'Later battles must be played and counted, just like the first.',
    needs: ['setUp', 'result'],
    explainedBy: ['log', 'showDeck'],
  },
  specialities: {
    must: "Battles must follow the assignment's specialities, such as that Goblins are too afraid to attack Dragons.",
    needs: ['nextBattles'],
  },

  coinsRace: {
    must: 'Purchases at the same time must not spend the same coins twice.',
    needs: ['setUp', 'stack'],
    hint: 'Usually the coins are read, and written later, with no lock in between.',
  },
  packageRace: {
    must: 'Of two buyers at the same time, only one must get the last package.',
    needs: ['setUp', 'stack'],
    hint: 'Usually the package is chosen in one statement, and removed in another.',
  },
  dealRace: {
    must: 'Of two players who take a deal at the same time, only one must get it.',
    needs: ['takenDeal', 'swap'],
    hint: 'Usually the deal is deleted only after the cards have moved.',
  },
  lobbyRace: {
    must: 'Players who ask for a battle at the same time must each fight once.',
    needs: ['nextBattles'],
    hint: 'Usually two threads take the same player from the lobby.',
  },
  statsRace: {
    must: 'Battles of one player at the same time must all be counted.',
    needs: ['lobbyRace', 'showDeck'],
    hint: 'Usually the stats are written from an old copy, or the lobby pairs a player with themselves.',
  },

  readLoad: {
    must: 'Many reads in a row must all succeed.',
    needs: ['setUp', 'stack', 'showDeck', 'stats', 'scoreboard'],
    hint: 'Look for database connections or sockets that are never closed.',
  },
  battleLoad: {
    must: 'Many battles in a row must all succeed.',
    needs: ['lobbyRace', 'showDeck'],
    explainedBy: ['readLoad'],
  },
});

export type DemandName = keyof typeof DEMANDS;
