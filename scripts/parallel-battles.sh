#!/usr/bin/env bash
# Two new players fight many battles at once, one curl a request. Then their logs and stats must add up.
set -u
. "$(dirname "$0")/common.sh"

usage='usage: parallel-battles.sh [--url URL] [--battles N]'
battles=50
while [ $# -gt 0 ]; do
  case "$1 ${2-}" in
    '--url '?*) url=$2 ;;
    '--battles '[1-9]*) battles=$2 ;;
    '--help '* | '-h '*) echo "$usage" && exit ;;
    *) die "$usage" ;;
  esac
  shift 2
done
case $battles in *[!0-9]*) die "$usage" ;; esac
require_server

# More at once would run into the process limit on a stock macOS.
battles_per_wave=100
run="$(date +%s)-$$"
red="red-$run"
blue="blue-$run"

# checksums PLAYER: one for each of the player's logs. A log names its battle, so no two battles share one.
checksums() {
  local log
  for log in "$scratch/$1".*.body; do cksum <"$log"; done | sort
}

section 'Setting up'
# A 409 is as good as a 201 here, and stocking the shop shows whether the token works.
send last - POST /users "$(credentials admin istrator)"
for player in "$red" "$blue"; do
  call 201 admin POST /packages '[
    {"Name": "WaterGoblin", "Damage": 10}, {"Name": "Dragon", "Damage": 50}, {"Name": "Knight", "Damage": 20},
    {"Name": "WaterSpell", "Damage": 20}, {"Name": "Ork", "Damage": 45}]'
  call 201 - POST /users "$(credentials "$player" "password-$RANDOM")"
  # The shop sells its oldest package, which need not be the one above.
  call 201 "$player" POST /transactions/packages
  call 200 "$player" PUT /deck "$(strings_json $(values Id | head -n 4))"
done
[ $failed -eq 0 ] || finish

section "Battles: $battles"
for ((number = 1; number <= battles; number++)); do
  for player in "$red" "$blue"; do send "$player.$number" "$player" POST /battles & done
  ((number % battles_per_wave)) || wait
done
wait

for player in "$red" "$blue"; do
  answered=0
  for ((number = 1; number <= battles; number++)); do
    load "$player.$number"
    case "$status $body" in "200 "*"$red"*"$blue"* | "200 "*"$blue"*"$red"*) answered=$((answered + 1)) ;; esac
  done
  check "$player has $battles logs that name both players" "$battles" "$answered"
done
check 'each log is of another battle' "$battles" "$(checksums "$red" | uniq | count_lines)"
check 'both players have the same logs' "$(checksums "$red" | cksum)" "$(checksums "$blue" | cksum)"

# totals PLAYER WINS LOSSES
totals() {
  call 200 "$1" GET /stats
  has Games "$battles"
  has Wins "$2"
  has Losses "$3"
  has Draws $((battles - $2 - $3))
  has Elo $((100 + 3 * $2 - 5 * $3))
}

section "Totals: one player's wins are the other's losses"
call 200 "$red" GET /stats
red_wins=$(values Wins)
red_losses=$(values Losses)
totals "$blue" "${red_losses:-0}" "${red_wins:-0}"
totals "$red" "${red_wins:-0}" "${red_losses:-0}"

finish
