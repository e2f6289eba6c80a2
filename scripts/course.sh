#!/usr/bin/env bash
# Makes the calls of the Monster Trading Cards course, then some mistakes, and checks every answer.
set -u
. "$(dirname "$0")/common.sh"
. "$(dirname "$0")/course-cards.sh"

usage='usage: course.sh [--url URL] [--scheme Basic|Bearer] [--scoreboard /score|/scoreboard]'
scoreboard=/scoreboard
while [ $# -gt 0 ]; do
  case "$1 ${2-}" in
    '--url '?*) url=$2 ;;
    '--scheme Basic' | '--scheme Bearer') scheme=$2 ;;
    '--scoreboard /score' | '--scoreboard /scoreboard') scoreboard=$2 ;;
    '--help '* | '-h '*) echo "$usage" && exit ;;
    *) die "$usage" ;;
  esac
  shift 2
done
require_server

deck() {
  strings_json $(ids "$@")
}

# buys PLAYER COUNT
buys() {
  local bought
  for ((bought = 0; bought < $2; bought++)); do
    call 201 "$1" POST /transactions/packages ''
    lists 5 Damage
  done
}

# holds_deck PLAYER PACKAGE.CARD...
holds_deck() {
  call 200 "$1" GET /deck
  shift
  lists 4 Damage
  mentions $(ids "$@")
}

# open_deals COUNT PLAYER
open_deals() {
  call 200 "$2" GET /tradings
  lists "$1" CardToTrade
}

# offer PACKAGE.CARD
offer() {
  echo "{\"Id\": \"$deal\", \"CardToTrade\": \"$(ids "$1")\", \"Type\": \"monster\", \"MinimumDamage\": 15}"
}

profile() {
  echo "{\"Name\": \"$1\", \"Bio\": \"$2\", \"Image\": \"$3\"}"
}

section 'Registering'
call 201 - POST /users "$(credentials kienboec daniel)"
if [ "$status" = 409 ]; then
  echo 'This server has been used before. Start an empty one with: npm start -- --ephemeral'
  finish
fi
call 201 - POST /users "$(credentials altenhof markus)"
call 201 - POST /users "$(credentials admin istrator)"
call 409 - POST /users "$(credentials kienboec daniel)"
call 409 - POST /users "$(credentials kienboec different)"

section 'Logging in'
for login in kienboec:daniel altenhof:markus admin:istrator; do
  call 200 - POST /sessions "$(credentials "${login%:*}" "${login#*:}")"
  mentions "${login%:*}-mtcgToken"
done
call 401 - POST /sessions "$(credentials kienboec different)"

section 'Packages: 20 coins buy four, and the shop can run out'
for number in 1 2 3 4 5 6; do call 201 admin POST /packages "$(package $number)"; done
buys kienboec 4
call 403 kienboec POST /transactions/packages ''
buys altenhof 2
call 404 altenhof POST /transactions/packages ''
for number in 7 8 9; do call 201 admin POST /packages "$(package $number)"; done
buys altenhof 2
call 403 altenhof POST /transactions/packages ''

section 'Stacks, and decks not yet chosen'
call 401 - GET /cards
for player in kienboec altenhof; do
  call 200 $player GET /cards
  lists 20 Damage
  call 200 $player GET /deck
  lists 0 Damage
done

section 'Choosing decks'
first_deck='1.1 1.2 1.3 3.5'
second_deck='7.2 7.3 6.3 7.4'
call 200 kienboec PUT /deck "$(deck $first_deck)"
holds_deck kienboec $first_deck
call 200 altenhof PUT /deck "$(deck $second_deck)"
holds_deck altenhof $second_deck
call 403 altenhof PUT /deck "$(deck $first_deck)"
holds_deck altenhof $second_deck
call 400 altenhof PUT /deck "$(deck 7.2 7.3 6.3)"
holds_deck kienboec $first_deck
holds_deck altenhof $second_deck
call 200 kienboec GET '/deck?format=plain'
mentions WaterGoblin Dragon
call 200 altenhof GET '/deck?format=plain'
mentions Knight WaterSpell

section 'Profiles'
call 200 kienboec GET /users/kienboec
call 200 altenhof GET /users/altenhof
call 200 kienboec PUT /users/kienboec "$(profile Kienboeck 'me playin...' ':-)')"
call 200 altenhof PUT /users/altenhof "$(profile Altenhofer 'me codin...' ':-D')"
call 403 kienboec GET /users/altenhof
call 403 altenhof GET /users/kienboec
call 403 altenhof PUT /users/kienboec "$(profile Hoax 'me playin...' ':-)')"
call 403 kienboec PUT /users/altenhof "$(profile Hoax 'me codin...' ':-D')"
call 404 kienboec GET /users/someGuy
call 200 kienboec GET /users/kienboec
has Name Kienboeck
has Bio 'me playin...'
has Image ':-)'
call 200 altenhof GET /users/altenhof
has Name Altenhofer
has Bio 'me codin...'
has Image ':-D'

section 'A battle, with the stats before and after'
for player in kienboec altenhof; do
  call 200 $player GET /stats
  has Elo 100
  for key in Games Wins Losses; do has $key 0; done
done
call 200 kienboec GET "$scoreboard"
mentions kienboec altenhof
for player in kienboec altenhof; do send $player $player POST /battles & done
wait
for player in kienboec altenhof; do
  load $player
  check "200 POST /battles ($player)" 200 "$status"
  mentions kienboec altenhof
  call 200 $player GET /stats
  has Games 1
done
call 200 kienboec GET "$scoreboard"
mentions kienboec altenhof

section 'Trading'
deal=6cd85277-4590-49d4-b0cf-ba0a921faad0
open_deals 0 kienboec
call 201 kienboec POST /tradings "$(offer 1.4)"
open_deals 1 kienboec
open_deals 1 altenhof
call 200 kienboec DELETE /tradings/$deal
open_deals 0 kienboec
call 201 kienboec POST /tradings "$(offer 1.4)"
open_deals 1 kienboec
open_deals 1 altenhof
call 403 kienboec POST /tradings/$deal "\"$(ids 2.4)\""
call 201 altenhof POST /tradings/$deal "\"$(ids 5.4)\""
open_deals 0 kienboec
open_deals 0 altenhof

section 'Beyond the course: the trade moved both cards'
call 200 kienboec GET /cards
mentions $(ids 5.4)
call 200 altenhof GET /cards
mentions $(ids 1.4)

section 'Decks with none, five, a repeated, an unknown and a traded-away card'
call 400 kienboec PUT /deck '[]'
call 400 kienboec PUT /deck "$(deck $first_deck 2.1)"
call 400 kienboec PUT /deck "$(deck 1.1 1.1 1.2 1.3)"
call 403 kienboec PUT /deck "$(strings_json $(ids 1.1 1.2 1.3) no-such-card)"
call 403 kienboec PUT /deck "$(deck 1.1 1.2 1.3 1.4)"
holds_deck kienboec $first_deck

section 'Offering a deck card or a foreign one, and playing an offered one'
call 403 kienboec POST /tradings "$(offer 1.2)"
call 403 kienboec POST /tradings "$(offer 8.3)"
call 201 kienboec POST /tradings "$(offer 2.4)"
call 403 kienboec PUT /deck "$(deck 1.1 1.2 1.3 2.4)"

section 'Paying with a weak card, a spell or a foreign card, and deleting a foreign or closed deal'
for card in 5.1 5.3 3.2; do call 403 altenhof POST /tradings/$deal "\"$(ids $card)\""; done
call 403 altenhof DELETE /tradings/$deal
call 200 kienboec DELETE /tradings/$deal
call 404 kienboec DELETE /tradings/$deal

section 'Packages from a player, with used ids, or too small'
call 403 kienboec POST /packages "$(package 1 | sed 's/"Id": "/&new-/g')"
call 409 admin POST /packages "$(package 1)"
call 400 admin POST /packages '[{"Name": "Dragon", "Damage": 50}]'

section 'Battles without a deck or an opponent'
call 409 admin POST /battles
has code no_deck
call 409 kienboec POST '/battles?wait=0'
has code no_opponent

section 'Broken requests'
call 400 - POST /users '{"Username": "unfinished"'
call 400 - POST /users '{Username:unquoted, Password:unquoted}'
has code json_quotes_lost
call 400 - POST /users '{"Username": "no-password"}'
call 401 unregistered GET /cards
call 404 kienboec GET /no-such-route
call 405 kienboec DELETE /cards

finish
