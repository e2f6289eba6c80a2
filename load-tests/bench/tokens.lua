-- Sends the URL's request with each of the tokens after `--` in turn.
local requests = {}
local turn = 0

function init(tokens)
  for _, token in ipairs(tokens) do
    requests[#requests + 1] = wrk.format(nil, nil, { Authorization = "Bearer " .. token })
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
