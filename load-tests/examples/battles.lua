-- Battles under wrk, with the tokens that `npm run load -- setup` wrote:
--   wrk -t1 -c64 -d10s --timeout 10s -s load-tests/examples/battles.lua http://localhost:10001 -- tokens.txt
-- Two requests make one battle.
local requests = {}
local turn = 0

function init(args)
  for token in io.lines(args[1] or "tokens.txt") do
    requests[#requests + 1] = wrk.format("POST", "/battles?game=mtcg&wait=5", { Authorization = "Bearer " .. token })
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
