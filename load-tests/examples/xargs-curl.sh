#!/bin/sh
# One battle request for each token that `npm run load -- setup` wrote, 64 at a time. Counts the statuses.
#   sh load-tests/examples/xargs-curl.sh [tokens.txt] [http://localhost:10001]
xargs -P 64 -I TOKEN curl -sS --noproxy '*' -o /dev/null -w '%{http_code}\n' -X POST \
  -H 'Authorization: Bearer TOKEN' "${2:-http://localhost:10001}/battles?game=mtcg&wait=5" <"${1:-tokens.txt}" | sort | uniq -c
