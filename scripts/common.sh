# Sourced by the scripts beside it. Needs only bash 3.2, curl and POSIX tools.

url=http://localhost:10001
scheme=Bearer
passed=0
failed=0
name=$(basename "$0" .sh)
scratch=$(mktemp -d "${TMPDIR:-/tmp}/mtcg.XXXXXX") || exit 2
trap 'rm -rf "$scratch"' EXIT

die() {
  echo "$name: $1" >&2
  exit 2
}

require_server() {
  url=${url%/}
  command -v curl >/dev/null || die 'curl is not installed.'
  curl --silent --noproxy '*' --max-time 10 --output "$scratch/health" "$url/health" ||
    die "nothing answers at $url. Start a server with: npm start -- --ephemeral"
}

# send KEY PLAYER METHOD PATH [BODY]
# Keeps the answer under KEY for `load`, so it can run in the background. The player "-" sends no token.
send() {
  local file="$scratch/$1"
  local options=(--silent --show-error --noproxy '*' --max-time 70 --request "$3")
  [ "$2" = - ] || options+=(--header "Authorization: $scheme $2-mtcgToken")
  # The body goes through a pipe, where Windows cannot touch its quotes.
  [ $# -lt 5 ] || options+=(--header 'Content-Type: application/json' --data-binary @-)
  : >"$file.body"
  printf '%s' "${5-}" |
    curl "${options[@]}" --output "$file.body" --write-out '%{http_code}' "$url$4" >"$file.status"
}

# load KEY: sets $status and $body.
load() {
  status=$(<"$scratch/$1.status")
  body=$(<"$scratch/$1.body")
}

# check WHAT EXPECTED ACTUAL
check() {
  if [ "$2" = "$3" ]; then
    passed=$((passed + 1))
    echo "  ok    $1"
  else
    failed=$((failed + 1))
    echo "  FAIL  $1: expected $2, got ${3:-nothing}"
    printf '        last answer: %.300s\n' "${body-}"
  fi
}

# call STATUS PLAYER METHOD PATH [BODY]
call() {
  local expected=$1
  shift
  send last "$@"
  load last
  check "$expected $2 $3 ($1)" "$expected" "$status"
}

# values KEY: each plain value that the last answer has under that key, one a line.
values() {
  printf '%s\n' "$body" | tr ',{}' '\n\n\n' | sed -n "s/^ *\"$1\": *//p" | tr -d '"'
}

count_lines() {
  awk 'END { print NR }'
}

# has KEY VALUE
has() {
  check "    $1 is $2" "$2" "$(values "$1")"
}

# lists COUNT KEY: the last answer has that many objects with that key.
lists() {
  check "    lists $1" "$1" "$(values "$2" | count_lines)"
}

mentions() {
  local text
  for text in "$@"; do
    case $body in
      *"$text"*) check "    mentions $text" yes yes ;;
      *) check "    mentions $text" yes no ;;
    esac
  done
}

# strings_json WORD...: a JSON list of the words.
strings_json() {
  local items
  items=$(printf '"%s", ' "$@")
  echo "[${items%, }]"
}

credentials() {
  echo "{\"Username\": \"$1\", \"Password\": \"$2\"}"
}

section() {
  printf '\n%s\n' "$1"
}

finish() {
  printf '\n%s: %d passed, %d failed\n' "$name" "$passed" "$failed"
  exit $((failed > 0))
}
