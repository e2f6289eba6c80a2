# Sourced by course.sh: the nine packages of the course, five cards each, as ID:NAME:DAMAGE.
# `mtcg check` reads the same file.

cards=($(<"$(dirname "$0")/../src/check/course-cards.txt"))

# ids PACKAGE.CARD...: the ids of those cards, both counted from 1.
ids() {
  local place index
  for place in "$@"; do
    index=$(((${place%.*} - 1) * 5 + ${place#*.} - 1))
    echo "${cards[index]%%:*}"
  done
}

# package NUMBER: that package as JSON.
package() {
  local first=$((($1 - 1) * 5))
  printf '%s\n' "${cards[@]:first:5}" | awk -F: '
    { printf "%s{\"Id\": \"%s\", \"Name\": \"%s\", \"Damage\": %s}", (NR == 1 ? "[" : ", "), $1, $2, $3 }
    END { print "]" }'
}
