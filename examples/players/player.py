"""TOKEN=... python3 player.py URL [QUERY]. See README.md."""
import http.client, json, os, random, sys, time, urllib.error, urllib.request, uuid

url, query = sys.argv[1].rstrip("/"), sys.argv[2:]

def choose(turn):
    return random.choice(turn["Moves"])  # Your strategy goes here. turn["View"] is what you may know.

class GameFailed(Exception):
    """The game failed on a move, and would fail on the same move again."""

def call(path, body=None, headers={}):
    """Asks until the server answers, which is safe for every call here. None means: look again."""
    headers = {"Authorization": "Bearer " + os.environ["TOKEN"], **headers}
    data = None if body is None else json.dumps(body).encode()
    while True:
        try:
            return json.load(urllib.request.urlopen(urllib.request.Request(url + path, data, headers), timeout=70))
        except (OSError, http.client.HTTPException) as error:
            status = error.code if isinstance(error, urllib.error.HTTPError) else None
            if status == 503 and "Move" in (body or {}) and b'"play_failed"' in error.read():
                raise GameFailed
            if status and status < 500 and status != 429:
                problem = json.load(error)
                if problem["code"] in ("no_opponent", "stale_move", "battle_over"):
                    return None
                sys.exit(problem["detail"])
            print("Trying again:", error, file=sys.stderr)
            time.sleep(1)

def move(turn, wait):
    """Makes the chosen move, or if the game fails on that, the first of the others that it takes."""
    chosen = choose(turn)
    for candidate in [chosen] + [other for other in turn["Moves"] or [] if other != chosen]:
        try:
            return call(f"/battles/{turn['Battle']}/moves?wait={wait}", {"Number": turn["Number"], "Move": candidate})
        except GameFailed:
            print(f"The game failed on the move {json.dumps(candidate)}.", file=sys.stderr)
    time.sleep(1)  # If it fails on every move, its plugin may only be down for a while.

while not query:
    for turn in call("/turns?wait=50"):
        move(turn, 0)

turn, key = None, {"Idempotency-Key": str(uuid.uuid4())}
while not turn:
    turn = call(f"/battles?{query[0]}&wait=50", {}, key)
while not turn["Result"]:
    is_own = turn["ToMove"] == turn["Seat"]
    moved = is_own and move(turn, 50)
    turn = moved or call(f"/battles/{turn['Battle']}/turn?after={turn['Number']}&wait={0 if is_own else 50}")
print(json.dumps(turn["Result"]))
